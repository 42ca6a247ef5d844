extends: _common.yaml
record: user
type: user
recognise:
  any: [Username, ProfileId, UserRoleId, CommunityNickname, TimeZoneSidKey, LocaleSidKey, User License]
  cells: {Id: '005(\d{12}|\w*[a-z]\w*)'}
key_without_id: [Username]
known_by_name: true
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
dropped: [LastLoginDate, LastPasswordChangeDate, NumberOfFailedLogins, Preferences]
spelling_patterns:
  'User(Preferences|Permissions).+|.*(Photo|Banner)Url|Receives.+|EmailPreferences.+': Preferences
references:
  - {column: ManagerId, label: ManagerName, link: REPORTS_TO, to: user}
spellings:
  Manager: ManagerName
  User ID: Id
  Full Name: Name
  Active: IsActive
  Mobile: MobilePhone
  Last Login: LastLoginDate
