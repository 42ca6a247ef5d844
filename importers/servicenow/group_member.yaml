# sys_user_grmember. An `edge` joins records of one type, and these rows are no things of their own.
extends: _common.yaml
record: group_member
recognise:
  all: [user, group]
  marks: [sys_id, sys_updated_on, sys_created_on]
  none: [name, number]
  called: [sys_user_grmember]
skip: is a group membership, which is not imported
