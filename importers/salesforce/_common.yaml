# What every Salesforce object shares.
source: salesforce
ids: salesforce
opaque: '(?=.*000)[a-zA-Z0-9]{15}([A-Z0-5]{3})?'
id: Id
created: [CreatedDate]
changed: [LastModifiedDate]
deleted: IsDeleted
kept:
  Id: identifier
  IsDeleted: boolean
  MasterRecordId: text
  RecordTypeId: text
  OwnerId: text
  CreatedDate: time
  CreatedById: text
  LastModifiedDate: time
  LastModifiedById: text
  LastActivityDate: date
  PhotoUrl: text
  Jigsaw: text
  CleanStatus: text
# These change when someone merely looks at a record.
dropped: [SystemModstamp, LastViewedDate, LastReferencedDate]
