extends: _common.yaml
record: user
type: user
recognise:
  all: [Id]
  any: [Username, ProfileId, UserRoleId]
name: [[Name], [FirstName, LastName], [Username]]
shown:
  Title: text
  Department: text
  Division: text
  Email: identifier
  Phone: identifier
  MobilePhone: identifier
  City: text
  Country: text
kept:
  FirstName: text
  LastName: text
  Username: identifier
  Alias: text
  CommunityNickname: text
  IsActive: boolean
  ManagerId: text
  ProfileId: text
  UserRoleId: text
  UserType: text
  TimeZoneSidKey: text
  LocaleSidKey: text
  LanguageLocaleKey: text
  EmailEncodingKey: text
dropped: [LastLoginDate]
references:
  - {column: ManagerId, link: REPORTS_TO, to: user}
