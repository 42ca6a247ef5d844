extends: _common.yaml
record: case
type: case
recognise:
  all: [Id]
  any: [CaseNumber, Subject]
  none: [WhoId, WhatId, ActivityDate, TextBody]
name: [[CaseNumber, Subject]]
event:
  body: [Description]
  state: [Status]
  is_closed: IsClosed
  closed: [ClosedDate]
  priority: Priority
  priorities: {critical: 1, urgent: 1, high: 2, medium: 3, normal: 3, low: 4, 紧急: 1, 高: 2, 中: 3, 低: 4}
shown:
  Priority: text
  ClosedDate: time
  Type: text
  Reason: text
  Origin: text
  IsEscalated: boolean
  SuppliedName: text
  SuppliedEmail: text
  SuppliedCompany: text
  SuppliedPhone: text
  Comments: text
kept:
  CaseNumber: identifier
  Subject: text
  Description: text
  Status: text
  IsClosed: boolean
  IsClosedOnCreate: boolean
  IsStopped: boolean
  AccountId: text
  ContactId: text
  ParentId: text
  AssetId: text
  ProductId: text
  EntitlementId: text
  SourceId: text
  BusinessHoursId: text
  SlaStartDate: time
  SlaExitDate: time
  StopStartDate: time
  MilestoneStatus: text
  ContactPhone: text
  ContactMobile: text
  ContactEmail: text
  ContactFax: text
references:
  - {column: AccountId, link: ABOUT, to: account}
  - {column: ContactId, link: REPORTED_BY, to: contact}
  - {column: ParentId, link: PART_OF, to: case}
  - {column: OwnerId, link: OWNED_BY, to: user}
