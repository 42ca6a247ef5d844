extends: _common.yaml
record: virtual_machine
type: virtual_machine
recognise:
  all: [name]
  any: [vcpus, cluster, Virtual Disks]
  none: [rack, Virtual Chassis, virtual_machine]
  called: [netbox_virtual_machines]
  cells: {url: '.*/api/virtualization/virtual-machines/\d+/'}
key_without_id: [name, cluster, tenant]
shown:
  platform: text
  ip_address: identifier
  vcpus: text
  memory: text
  disk: text
  serial_number: identifier
kept:
  cluster: text
  cluster_id: text
  device: text
  device_id: text
  ipv4_address: identifier
  ipv6_address: identifier
  interfaces: text
  virtual_disks: text
references:
  - {column: site_id, label: site, link: LOCATED_AT, to: site, named: site}
  - {column: cluster_id, label: cluster, link: RUNS_ON, to: cluster, named: cluster}
  - {column: device_id, label: device, link: RUNS_ON, to: device}
spellings:
  serial: serial_number
  primary_ip: ip_address
  primary_ip4: ipv4_address
  primary_ip6: ipv6_address
