extends: _common.yaml
record: ci
type: configuration_item
type_from: [sys_class_name, class]
type_prefix: cmdb_ci
recognise:
  all: [name]
  any: [class, install_status, operational_status, sys_class_path, support_group, discovery_source,
        maintenance_schedule, busines_criticality, sys_id]
  none: [number, user_name, stock_symbol, vendor_type]
  called: [cmdb]
  cells: {sys_class_name: '.*cmdb.*|service_offering|(?!company$|user$|catalog item$)[^_]+'}
  signs: 2
id: sys_id
# A list export has no sys_id.
key_without_id: [name, sys_class_name, class, serial_number, asset_tag, tag, sys_created_on]
known_by_name: true
name: [[name]]
created: [sys_created_on]
shown:
  short_description: text
  operational_status: text
  install_status: text
  environment: text
  used_for: text
  busines_criticality: text
  assigned_to: text
  owned_by: text
  managed_by: text
  support_group: text
  assignment_group: text
  company: text
  department: text
  location: text
  ip_address: identifier
  host_name: identifier
  fqdn: identifier
  os: text
  os_version: text
  version: text
  serial_number: identifier
  asset_tag: identifier
  tag: identifier
  model_id: text
  model_number: text
  manufacturer: text
  vendor: text
  mac_address: identifier
  dns_domain: text
  warranty_expiration: date
  cost: number
  cost_cc: text
  cost_center: text
  purchase_date: date
  install_date: time
  po_number: text
  invoice_number: text
codes:
  operational_status: {'1': Operational, '2': Non-Operational, '3': Repair in Progress, '4': DR Standby, '5': Ready,
                       '6': Retired}
  install_status: {'1': Installed, '2': On Order, '3': In Maintenance, '4': Pending Install, '5': Pending Repair,
                   '6': In Stock, '7': Retired, '8': Stolen, '100': Absent}
kept:
  class: text
  asset: text
  assigned: time
  category: text
  subcategory: text
  attested: boolean
  can_print: boolean
  monitor: boolean
  unverified: boolean
  skip_sync: boolean
  fault_count: text
  discovery_source: text
  first_discovered: time
  last_discovered: time
references:
  - {column: assigned_to, link: ASSIGNED_TO, to: user, named: person}
  - {column: owned_by, link: OWNED_BY, to: user, named: person}
  - {column: managed_by, link: MANAGED_BY, to: user, named: person}
  - {column: support_group, link: SUPPORTED_BY, to: group, named: group}
  - {column: assignment_group, link: ASSIGNED_TO, to: group, named: group}
  - {column: company, link: BELONGS_TO, to: company, named: company}
spellings:
  Business criticality: busines_criticality
  Operating System: os
  Fully qualified domain name: fqdn
  Most recent discovery: last_discovered
  Cost currency: cost_cc
