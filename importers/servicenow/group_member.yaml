# sys_user_grmember. Each row is a link from a user to a group.
extends: _common.yaml
record: group_member
recognise:
  all: [user, group]
  marks: [sys_id, sys_updated_on, sys_created_on]
  none: [name, number]
  called: [sys_user_grmember]
created: [sys_created_on]
edge: {start: user, end: group, type: MEMBER_OF, between: user, to: group}
