extends: _common.yaml
record: account
type: account
recognise:
  all: [Id, Name]
  any: [Industry, BillingCity, BillingStreet, BillingCountry, BillingState, AnnualRevenue, NumberOfEmployees, Website,
        AccountNumber, AccountSource, Ownership, Rating]
  none: [AccountId, StageName, LastName, Company, Subject]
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
  - {column: ParentId, link: PART_OF, to: account}
  - {column: OwnerId, link: OWNED_BY, to: user}
