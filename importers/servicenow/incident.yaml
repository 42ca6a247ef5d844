extends: _common.yaml
record: incident
type: incident
recognise:
  all: [number, short_description]
  any: [caller_id, incident_state, opened_at, priority, state]
  none: [cab_date, backout_plan, known_error, problem_state, cat_item]
id: number
# Changes, problems and requests have much the same columns.
foreign_ids: '(?i)(chg|prb|req|ritm|sctask|ctask|ptask)\d+'
# Instances number their incidents alike, so one number can be two incidents.
fixed: [opened_at]
name: [[number, short_description]]
created: [opened_at, sys_created_on]
event:
  body: [description]
  state: [state, incident_state]
  states: {'1': New, '2': In Progress, '3': On Hold, '6': Resolved, '7': Closed, '8': Canceled}
  closed: [resolved_at, closed_at]
  priority: priority
  priorities: {critical: 1, high: 2, moderate: 3, medium: 3, low: 4, planning: 5}
shown:
  priority: text
  caller_id: text
  cmdb_ci: text
  business_service: text
  assigned_to: text
  assignment_group: text
  company: text
  resolved_at: time
  close_notes: text
  closed_at: time
  close_code: text
  hold_reason: text
  category: text
  subcategory: text
  location: text
kept:
  number: identifier
  short_description: text
  description: text
  state: text
  incident_state: text
  active: boolean
  opened_at: time
  opened_by: text
  closed_by: text
  resolved_by: text
  impact: text
  urgency: text
  severity: text
  contact_type: text
  parent_incident: text
  made_sla: boolean
  knowledge: boolean
  notify: text
  approval: text
  escalation: text
  upon_approval: text
  upon_reject: text
  reassignment_count: text
  reopen_count: text
  child_incidents: text
  business_duration: text
  business_stc: text
  calendar_duration: text
  calendar_stc: text
  activity_due: text
  task_effective_number: text
references:
  - {column: cmdb_ci, link: AFFECTS, to: ci}
  - {column: business_service, link: AFFECTS, to: ci}
  - {column: parent_incident, link: PART_OF, to: incident}
  - {column: caller_id, link: REPORTED_BY, to: user, named: person}
  - {column: assigned_to, link: ASSIGNED_TO, to: user, named: person}
  - {column: assignment_group, link: ASSIGNED_TO, to: group, named: group}
  - {column: company, link: ABOUT, to: company, named: company}
spellings:
  Opened: opened_at
  Caller: caller_id
  Configuration item: cmdb_ci
  Service: business_service
  Resolved: resolved_at
  Closed: closed_at
  Resolution notes: close_notes
  Resolution code: close_code
