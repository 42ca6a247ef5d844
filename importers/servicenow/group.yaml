extends: _common.yaml
record: group
type: group
recognise:
  all: [name]
  any: [include_members, exclude_manager, default_assignee, Group email, manager, sys_id]
  none: [user_name, User ID, number, sys_class_name, class]
  called: [sys_user_group]
  signs: 3
id: sys_id
key_without_id: [name]
known_by_name: true
name: [[name]]
created: [sys_created_on]
shown:
  description: text
  manager: text
  email: identifier
kept:
  active: boolean
  parent: text
  type: text
  roles: text
  source: text
  include_members: text
  exclude_manager: text
  default_assignee: text
references:
  - {column: manager, link: MANAGED_BY, to: user, named: person}
  - {column: parent, link: PART_OF, to: group, named: group}
spellings:
  Group email: email
