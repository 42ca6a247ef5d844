extends: _common.yaml
record: vlan
type: vlan
recognise:
  all: [name, vid]
  any: [vid, Prefixes]
  called: [netbox_vlans]
  cells: {url: '.*/api/ipam/vlans/\d+/'}
key_without_id: [vid, name, site, group]
shown:
  vid: text
  group: text
  prefixes: text
references:
  - {column: site_id, label: site, link: LOCATED_AT, to: site, named: site}
