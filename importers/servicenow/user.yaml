extends: _common.yaml
record: user
type: person
recognise:
  any: [sys_id, sys_updated_on, sys_created_on, user_name, locked_out, web_service_access_only, password_needs_reset, vip]
  all: [user_name]
  marks: [sys_id, sys_updated_on, sys_created_on]
  none: [number]
  called: [sys_user]
  cells: {sys_class_name: 'sys_user|user'}
  signs: 4
id: sys_id
key_without_id: [user_name]
known_by_name: true
name: [[name], [first_name, last_name], [user_name]]
created: [sys_created_on]
shown:
  title: text
  department: text
  company: text
  manager: text
  location: text
  email: identifier
  phone: identifier
  mobile_phone: identifier
  vip: boolean
kept:
  user_name: text
  employee_number: identifier
  first_name: text
  middle_name: text
  last_name: text
  active: boolean
  locked_out: text
  gender: text
  introduction: text
  roles: text
  source: text
  notification: text
  calendar_integration: text
  time_zone: text
  date_format: text
  time_format: text
  preferred_language: text
  internal_integration_user: text
  web_service_access_only: text
  enable_multifactor_authn: text
  password_needs_reset: text
dropped: [user_password, last_password, last_login, last_login_time, last_login_device, failed_attempts, federated_id,
          hashed_user_id, photo, avatar]
references:
  - {column: company, link: WORKS_AT, to: company, named: company}
  - {column: manager, link: REPORTS_TO, to: user, named: person}
spellings:
  User ID: user_name
  Password: user_password
  Business phone: phone
  Failed login attempts: failed_attempts
  Language: preferred_language
