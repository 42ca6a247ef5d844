extends: _common.yaml
record: organization
type: company
recognise:
  all: [name]
  any: [shared_tickets, shared_comments, domain_names]
  called: [organizations]
  cells: {url: '.*zendesk.*/api/v2/organizations/\d+(\.json)?'}
known_by_name: true
name: [[name]]
shown:
  domain_names: text
  tags: text
  details: text
  notes: text
kept:
  group_id: text
  shared_tickets: text
  shared_comments: text
references:
  - {column: group_id, link: SUPPORTED_BY, to: group}
spelling_patterns:
  'organization_fields\.(.+)': '\1'
