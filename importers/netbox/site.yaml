extends: _common.yaml
record: site
type: site
recognise:
  all: [name]
  any: [facility, ASNs, ASN Count, Physical address, Shipping address, region]
  none: [site]
  called: [netbox_sites]
  cells: {url: '.*/api/dcim/sites/\d+/'}
shown:
  facility: text
  region: text
  group: text
  physical_address: text
kept:
  shipping_address: text
  time_zone: text
  latitude: text
  longitude: text
  asns: text
  asn_count: text
