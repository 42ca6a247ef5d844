# By kind and shape, ways to ask. Recall was developed with these; blind.yaml has others. All are model-written.
# A blank in braces is filled from facts.py. Before `>>` stand the earlier turns of the conversation.
identifiers:
  host_address: ["What is the IP address of {host}?", "{host} ip", "{host}的IP地址是多少？", "查一下{host}的IP"]
  address_host: ["Which host has {address}?", "{address}是哪台机器？"]
  ticket_assignee: ["Who is working on {ticket}?", "{ticket}分配给谁了？"]
  asset_holder: ["Who has asset {tag}?", "资产{tag}是谁在用？"]
  deal_agent: ["Which sales agent handled {deal}?", "商机{deal}是哪个销售负责的？"]
aliases and typos:
  misspelt_contact: ["What is {person}'s email?", "{person}的邮箱是什么？"]
  misspelt_account: ["What sector is {company} in?", "{company}属于什么行业？"]
  misspelt_customer: ["Phone number for {company}", "{company}的电话是多少？"]
  short_name: ["What's the phone number of {company}?", "{company}的联系电话"]
  company_by_domain: ["How many employees does {company} have?", "{company}有多少员工？"]
hops:
  customers_hit: ["Which customers are hit if {host} goes down?", "Who would an outage of {host} affect, customer-wise?", "如果{host}宕机，哪些客户会受影响？", "{host}挂了会影响哪些客户"]
  services_hit: ["What business services depend on {host}?", "哪些业务服务依赖{host}？"]
  databases_needed: ["Which databases does {service} rely on?", "{service}依赖哪些数据库？"]
  assignee_manager: ["Who is the manager of the person assigned to {ticket}?", "{ticket}的处理人的上级是谁？"]
  assignee_manager_email: ["What is the email of the manager of {ticket}'s assignee?", "{ticket}处理人的经理的邮箱是什么？"]
  affected_support: ["Which team supports the system affected by {ticket}?", "{ticket}影响的系统由哪个团队支持？"]
  deal_agent_manager: ["Who manages the agent on deal {deal}?", "商机{deal}的销售的经理是谁？"]
time:
  tickets_last_quarter: ["Which incidents did {company} have last quarter?", "{company}上个季度有哪些工单？"]
  tickets_last_years_q4: ["Tickets for {company} in Q4 last year", "{company}去年Q4有哪些故障？"]
  tickets_last_90_days: ["Show {company}'s incidents from the last 90 days", "{company}最近90天的工单"]
  latest_ticket: ["What is the latest ticket for {company}?", "{company}最新的工单是哪个？"]
  deals_won_in_a_month: ["How many deals did {person} win in {month:%B %Y}?", "{person}在{month.year}年{month.month}月赢了多少个商机？"]
filters and counts:
  open_p1s: ["open P1s for {company}", "{company}有哪些未关闭的P1工单？"]
  demo_open_p1s: ["How many open P1 incidents does {company} have?", "{company}有多少个未解决的P1故障？"]
  open_tickets_of_a_person: ["How many open tickets are assigned to {person}?", "{person}手上还有几个没解决的工单？"]
  deals_lost: ["How many deals with {company} were lost?", "{company}有多少个输掉的商机？"]
  deals_over: ["How many of {person}'s deals are worth more than 5,000?", "{person}有多少个金额超过5000的商机？"]
  value_won: ["What is the total value of won deals with {company}?", "{company}赢单的商机总金额是多少？"]
  computers_by_maker: ["How many computers are made by {maker}?", "{maker}的电脑有多少台？"]
follow-ups:
  then_its_phone: ["Where is {company} based? >> And their phone number?", "{company}在哪个城市？ >> 那电话呢？"]
  then_another_company: ["Show the open P1s for {other}. >> What about {company}?", "{other}有哪些未关闭的P1工单？ >> 那{company}呢？"]
  then_another_host: ["Which customers are hit if {other} fails? >> And {host}?", "{other}宕机会影响哪些客户？ >> {host}呢？"]
  then_only_p1s: ["List the open tickets for {company}. >> Which of those are P1?", "{company}有哪些未关闭的工单？ >> 其中哪些是P1？"]
  then_another_period: ["Which incidents did {company} have last month? >> And in Q4 last year?", "{company}上个月有哪些工单？ >> 那去年第四季度呢？"]
  then_the_assignee: ["What is {ticket} about? >> Who is it assigned to?", "{ticket}是什么问题？ >> 它是谁在处理？"]
fixed before:
  fix_of_a_ticket: ["{ticket} just came in. How was this fixed before?", "{ticket}这种问题以前是怎么解决的？"]
  fix_of_a_symptom: ["{fault}. How did we fix this last time?", "{故障}，之前是怎么处理的？"]
  fix_of_what_was_said: ["{fault}. >> How was this fixed before?", "{故障}。 >> 以前是怎么修的？"]
unanswerable:
  unknown_company: ["How many open P1s does {company} have?", "Who is the CFO of {company}?", "{company}上个季度有哪些工单？", "{company}的电话是多少？"]
  unknown_host: ["Which customers are hit if {host} goes down?", "{host}的IP地址是多少？"]
  small_talk: ["Thanks, that's all", "How was your weekend?", "What is the capital of Peru?", "How many moons does Mars have?", "谢谢，没别的事了", "今天天气真不错", "给我讲个笑话吧", "最近有什么好看的电影？"]
