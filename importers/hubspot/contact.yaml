extends: _common.yaml
record: contact
type: contact
recognise:
  any: [Contact owner, Marketing contact status, lifecyclestage]
  none: [name, domain, Company Domain Name, Company owner, dealname, Ticket name, subject, hs_timestamp]
  called: [contacts]
known_by_name: true
name: [[firstname, lastname], [email], [phone]]
shown:
  jobtitle: text
  email: identifier
  phone: identifier
  mobilephone: identifier
  lifecyclestage: text
  hs_lead_status: text
  city: text
  state: text
  country: text
  website: text
  address: text
  zip: text
kept:
  firstname: text
  lastname: text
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
  Mobile Phone Number: mobilephone
  Website URL: website
  Street Address: address
  State/Region: state
  Country/Region: country
  Postal Code: zip
  Lead Status: hs_lead_status
  Marketing contact status: hs_marketable_status
