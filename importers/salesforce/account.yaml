extends: _common.yaml
record: account
type: account
recognise:
  all: [Name]
  any: [Account Owner, Account Record Type, Account Site, Parent Account, AccountSource, Billing State/Province,
        Billing Zip/Postal Code, BillingPostalCode, AnnualRevenue, NumberOfEmployees, OwnerId, LastActivityDate,
        LastModifiedDate]
  none: [StageName, Stage, Opportunity Name, Opportunity ID, LastName, Full Name, Contact Name, Contact ID, Company,
         Subject, CaseNumber, Asset Name, Contract Number, Order Number]
  called: [account, accounts]
  cells: {Id: '001(\d{12}|\w*[a-z]\w*)'}
key_without_id: [Name, AccountNumber, CreatedDate]
known_by_name: true
name: [[Name]]
aliases: [Tradestyle]
shown:
  Type: text
  Industry: text
  BillingStreet: text
  BillingCity: text
  BillingState: text
  BillingPostalCode: text
  BillingCountry: text
  Phone: identifier
  Website: text
  NumberOfEmployees: number
  AnnualRevenue: number
  CurrencyIsoCode: text
  AccountNumber: identifier
  Rating: text
  Ownership: text
  TickerSymbol: text
  Description: text
  Site: text
  AccountSource: text
  Tradestyle: text
  YearStarted: text
  Fax: text
  ShippingStreet: text
  ShippingCity: text
  ShippingState: text
  ShippingPostalCode: text
  ShippingCountry: text
  DunsNumber: identifier
  Sic: text
  SicDesc: text
  NaicsCode: text
  NaicsDesc: text
kept:
  ParentId: text
  ParentName: text
  BillingAddress: text
  BillingLatitude: text
  BillingLongitude: text
  BillingGeocodeAccuracy: text
  ShippingAddress: text
  ShippingLatitude: text
  ShippingLongitude: text
  ShippingGeocodeAccuracy: text
  JigsawCompanyId: text
  DandbCompanyId: text
references:
  - {column: ParentId, label: ParentName, link: PART_OF, to: account, named: account}
  - {column: OwnerId, label: OwnerName, link: OWNED_BY, to: user, named: user}
spellings:
  Account ID: Id
  Account Name: Name
  Account Owner: OwnerName
  Account Owner Alias: Owner Alias
  Account Site: Site
  Account Type: Type
  Account Phone: Phone
  Account Fax: Fax
  Account Rating: Rating
  Account Description: Description
  Account Currency: CurrencyIsoCode
  Employees: NumberOfEmployees
  Parent Account: ParentName
  Parent Account ID: ParentId
  SIC Code: Sic
