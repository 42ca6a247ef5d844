extends: _common.yaml
record: company
type: company
recognise:
  all: [name]
  any: [stock_symbol, vendor_type, vendor_manager, rank_tier, publicly_traded, lat_long_error, sys_id]
  none: [user_name, number]
  called: [core_company]
  cells: {sys_class_name: 'core_company|company'}
  signs: 2
id: sys_id
key_without_id: [name]
known_by_name: true
name: [[name]]
created: [sys_created_on]
shown:
  street: text
  city: text
  state: text
  zip: text
  country: text
  phone: identifier
  website: text
  num_employees: number
  stock_symbol: text
  customer: boolean
  vendor: boolean
  manufacturer: boolean
  notes: text
kept:
  parent: text
  primary: text
  latitude: text
  longitude: text
  lat_long_error: text
  rank_tier: text
  publicly_traded: text
  market_cap: text
  profits: text
  revenue_per_year: text
  fiscal_year: text
  stock_price: text
  vendor_type: text
dropped: [banner_image, banner_image_light, banner_text, apple_icon, theme]
references:
  - {column: parent, link: PART_OF, to: company, named: company}
spellings:
  State / Province: state
  Zip / Postal code: zip
  Number of employees: num_employees
