# Its table has no column of its own, so an export is known only by its name.
extends: _common.yaml
record: tenant
type: tenant
recognise:
  all: [name]
  any: [group, slug]
  none: [tenant, status]
  called: [netbox_tenants]
  cells: {url: '.*/api/tenancy/tenants/\d+/'}
shown:
  group: text
