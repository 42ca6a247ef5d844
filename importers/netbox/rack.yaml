extends: _common.yaml
record: rack
type: rack
recognise:
  all: [name, site]
  any: [facility_id, Space, Outer Width, Mounting depth]
  none: [rack, vcpus]
  called: [netbox_racks]
  cells: {url: '.*/api/dcim/racks/\d+/'}
key_without_id: [name, site, location]
shown:
  location: text
  facility_id: text
  u_height: text
  serial_number: identifier
  asset_tag: identifier
kept:
  devices: text
  space: text
  power: text
  width: text
  starting_unit: text
  desc_units: text
references:
  - {column: site_id, label: site, link: LOCATED_AT, to: site, named: site}
spellings:
  Height: u_height
  serial: serial_number
