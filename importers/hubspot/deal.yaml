extends: _common.yaml
record: deal
type: deal
recognise:
  all: [deal_name]
  any: [deal_stage, Deal owner]
  called: [deals]
name: [[deal_name]]
shown:
  deal_stage: text
  amount: number
  currency: text
  close_date: date
  deal_type: text
  priority: text
  next_step: text
  closed_won_reason: text
  closed_lost_reason: text
  description: text
kept:
  pipeline: text
  primary_company_id: text
  hs_is_closed: text
  hs_is_closed_won: text
  hs_deal_stage_probability: text
  amount_in_home_currency: text
  num_associated_contacts: text
dropped: [days_to_close]
codes:
  deal_stage: {appointmentscheduled: Appointment Scheduled, qualifiedtobuy: Qualified To Buy,
               presentationscheduled: Presentation Scheduled, decisionmakerboughtin: Decision Maker Bought-In,
               contractsent: Contract Sent, closedwon: Closed Won, closedlost: Closed Lost}
  deal_type: {newbusiness: New Business, existingbusiness: Existing Business}
references:
  - {column: primary_company_id, link: DEAL_WITH, to: company}
  - {column: associated_company_ids, label: associated_company, link: DEAL_WITH, to: company, named: company,
     separator: ;}
  - {column: associated_contact_ids, link: HAS_CONTACT, to: contact, separator: ;}
  # The API lists associations as JSON, in which the ids are the numbers between quotes.
  - {column: associations.companies.results, link: DEAL_WITH, to: company, separator: '"', only: '\d+$'}
  - {column: associations.contacts.results, link: HAS_CONTACT, to: contact, separator: '"', only: '\d+$'}
spellings:
  Deal owner: owner
  Deal Description: description
  deal_currency_code: currency
  hs_priority: priority
  hs_next_step: next_step
  Deal probability: hs_deal_stage_probability
  Amount in company currency: amount_in_home_currency
  Is Deal Closed?: hs_is_closed
  Is Closed Won: hs_is_closed_won
  Associated Company IDs (Primary): primary_company_id
