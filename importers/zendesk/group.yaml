extends: _common.yaml
record: group
type: group
recognise:
  all: [name]
  any: [deleted, default, is_public]
  called: [groups]
  cells: {url: '.*/api/v2/groups/\d+(\.json)?'}
known_by_name: true
name: [[name]]
deleted: deleted
shown:
  description: text
kept:
  deleted: boolean
  default: text
  is_public: text
