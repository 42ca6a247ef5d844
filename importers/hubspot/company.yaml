extends: _common.yaml
record: company
type: company
recognise:
  all: [name]
  any: [Company owner, Country/Region, lifecycle_stage]
  marks: [Company Domain Name]
  none: [first_name, last_name, email, deal_name, Ticket name, subject, hs_sku, price]
  called: [companies]
known_by_name: true
name: [[name], [domain]]
shown:
  industry: text
  domain: identifier
  lifecycle_stage: text
  type: text
  city: text
  state: text
  country: text
  phone: identifier
  number_of_employees: number
  annual_revenue: number
  lead_status: text
  website: text
  address: text
  zip: text
  description: text
kept:
  hs_parent_company_id: text
  timezone: text
  num_associated_contacts: text
  num_associated_deals: text
references:
  - {column: hs_parent_company_id, link: PART_OF, to: company}
spellings:
  Company name: name
  Company Domain Name: domain
  Company owner: owner
  Parent Company: hs_parent_company_id
  Phone Number: phone
  Website URL: website
  Street Address: address
  State/Region: state
  Country/Region: country
  Postal Code: zip
  hs_lead_status: lead_status
  Number of Associated Contacts: num_associated_contacts
  Number of Associated Deals: num_associated_deals
