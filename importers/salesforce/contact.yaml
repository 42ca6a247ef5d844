extends: _common.yaml
record: contact
type: contact
recognise:
  any: [Contact Owner, Account Owner, AccountName, Mailing State/Province, Mailing Zip/Postal Code, MailingStreet,
        MailingPostalCode, ReportsToId, HasOptedOutOfEmail, OwnerId, LastActivityDate, LastModifiedDate]
  none: [Company, Company / Account, IsConverted, Username, ProfileId, StageName, Stage,
         Opportunity Name, Subject, CaseNumber, Member Status]
  called: [contact, contacts]
  cells: {Id: '003(\d{12}|\w*[a-z]\w*)'}
key_without_id: [Name, FirstName, LastName, Email]
known_by_name: true
name: [[Name], [FirstName, LastName]]
shown:
  Title: text
  Department: text
  Email: identifier
  Phone: identifier
  MobilePhone: identifier
  MailingStreet: text
  MailingCity: text
  MailingState: text
  MailingPostalCode: text
  MailingCountry: text
  HasOptedOutOfEmail: boolean
  HasOptedOutOfFax: boolean
  DoNotCall: boolean
  IsEmailBounced: boolean
  Description: text
  HomePhone: identifier
  OtherPhone: identifier
  Fax: text
  AssistantName: text
  AssistantPhone: text
  LeadSource: text
  Birthdate: date
  OtherStreet: text
  OtherCity: text
  OtherState: text
  OtherPostalCode: text
  OtherCountry: text
kept:
  FirstName: text
  LastName: text
  Salutation: text
  AccountId: text
  AccountName: text
  Account Owner: text
  ReportsToId: text
  MailingAddress: text
  MailingLatitude: text
  MailingLongitude: text
  MailingGeocodeAccuracy: text
  OtherAddress: text
  OtherLatitude: text
  OtherLongitude: text
  OtherGeocodeAccuracy: text
  LastCURequestDate: time
  LastCUUpdateDate: time
  EmailBouncedReason: text
  EmailBouncedDate: time
  JigsawContactId: text
  IndividualId: text
references:
  - {column: AccountId, label: AccountName, link: WORKS_AT, to: account, named: account}
  - {column: ReportsToId, label: ReportsToName, link: REPORTS_TO, to: contact}
  - {column: OwnerId, label: OwnerName, link: OWNED_BY, to: user, named: user}
spellings:
  Contact ID: Id
  Full Name: Name
  Contact Name: Name
  Contact Owner: OwnerName
  Contact Owner Alias: Owner Alias
  Contact Description: Description
  Business Phone: Phone
  Business Fax: Fax
  Mobile: MobilePhone
  Assistant: AssistantName
  Asst. Phone: AssistantPhone
  Email Opt Out: HasOptedOutOfEmail
  Fax Opt Out: HasOptedOutOfFax
  Reports To: ReportsToName
