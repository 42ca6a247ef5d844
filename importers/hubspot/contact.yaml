extends: _common.yaml
record: contact
type: contact
recognise:
  any: [Contact owner, Marketing contact status, lifecycle_stage]
  none: [name, domain, Company Domain Name, Company owner, deal_name, Ticket name, subject, hs_timestamp]
  called: [contacts]
known_by_name: true
name: [[first_name, last_name], [email], [phone]]
shown:
  job_title: text
  email: identifier
  phone: identifier
  mobile_phone: identifier
  lifecycle_stage: text
  lead_status: text
  city: text
  state: text
  country: text
  website: text
  address: text
  zip: text
kept:
  first_name: text
  last_name: text
  salutation: text
  company: text
  associatedcompanyid: text
  hs_marketable_status: text
references:
  - {column: associatedcompanyid, label: company, link: WORKS_AT, to: company, named: company}
  - {column: associated_company_ids, label: associated_company, link: WORKS_AT, to: company, named: company,
     separator: ;}
  # The API lists associations as JSON, in which the ids are the numbers between quotes.
  - {column: associations.companies.results, link: WORKS_AT, to: company, separator: '"', only: '\d+$'}
spellings:
  vid: id
  Company Name: company
  Contact owner: owner
  Primary Associated Company ID: associatedcompanyid
  Associated Company IDs (Primary): associatedcompanyid
  Phone Number: phone
  Mobile Phone Number: mobile_phone
  Website URL: website
  Street Address: address
  State/Region: state
  Country/Region: country
  Postal Code: zip
  hs_lead_status: lead_status
  Marketing contact status: hs_marketable_status
