# One row for each update of an incident, as taken from the audit table.
extends: _incident.yaml
recognise:
  all: [sys_updated_on]
blank: ['?']
event:
  log: true
  order: sys_mod_count
  at_close: [close_code, close_notes, resolved_by, closed_by]
kept:
  u_priority_confirmation: text
spellings:
  sys_updated_at: sys_updated_on
  sys_created_at: sys_created_on
  closed_code: close_code
