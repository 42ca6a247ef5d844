extends: _common.yaml
record: opportunity
type: opportunity
recognise:
  all: [Id]
  any: [StageName, CloseDate]
  none: [OpportunityId]
name: [[Name]]
shown:
  StageName: text
  Amount: number
  CurrencyIsoCode: text
  CloseDate: date
  Probability: number
  Type: text
  NextStep: text
  LeadSource: text
  Description: text
  ExpectedRevenue: number
  ForecastCategoryName: text
  TotalOpportunityQuantity: number
kept:
  AccountId: text
  ContactId: text
  CampaignId: text
  Pricebook2Id: text
  IsPrivate: boolean
  IsClosed: boolean
  IsWon: boolean
  ForecastCategory: text
  HasOpportunityLineItem: boolean
  HasOpenActivity: boolean
  HasOverdueTask: boolean
  FiscalQuarter: text
  FiscalYear: text
  Fiscal: text
references:
  - {column: AccountId, link: DEAL_WITH, to: account}
  - {column: ContactId, link: HAS_CONTACT, to: contact}
  - {column: OwnerId, link: OWNED_BY, to: user}
