extends: _common.yaml
record: contact
type: contact
recognise:
  all: [Id]
  any: [LastName, Email, Title]
  none: [Company, IsConverted, Username, ProfileId, IsActive, StageName, Subject, Body, Industry, Status]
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
  - {column: AccountId, link: WORKS_AT, to: account}
  - {column: ReportsToId, link: REPORTS_TO, to: contact}
  - {column: OwnerId, link: OWNED_BY, to: user}
