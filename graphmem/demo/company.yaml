# Frostline, an invented maker of cold rooms. Its exports are in exports/; this is what its people have told their agents.

# The scope of each folder of exports.
exports: {company: org, marketing: org, sales: "team:sales"}

people:
  ana: {role: sales, scopes: [org, "team:sales"]}
  wei: {role: service, scopes: [org, "team:service"]}

memories:
  - by: ana
    about: Quayside Fish & Ice
    says: {kind: rule, scope: org, valid_from: 2025-04-08, text: "Quayside Fish & Ice wants email, not calls."}
  - by: ana
    about: Quayside Fish & Ice
    says: {kind: rule, scope: "team:sales", valid_from: 2026-02-02, text: Never offer Quayside more than 8% off.}
  - by: ana
    says: {kind: rule, scope: org, valid_from: 2025-01-06, text: "Quotes over 500,000 need a director's approval."}
  - by: ana
    about: Quayside Fish & Ice
    says: {kind: fact, scope: org, valid_from: 2023-02-14, attribute: payment_terms, value: 30 days, text: Quayside pays within 30 days.}
  - by: ana
    about: Quayside Fish & Ice
    says: {kind: fact, scope: org, valid_from: 2026-01-01, attribute: payment_terms, value: 45 days, text: Quayside pays within 45 days.}
  - by: wei
    about: Quayside Fish & Ice
    says: {kind: fact, scope: "team:service", valid_from: 2025-10-13, text: The plant room's key is kept at the harbour office.}
  - by: wei
    about: 宁波澄海冷链物流有限公司
    says: {kind: rule, scope: org, valid_from: 2025-06-16, text: 澄海冷链只接受周二和周四上门维修，须提前一天预约。}
  - by: wei
    about: 宁波澄海冷链物流有限公司
    says:
      kind: procedure
      scope: org
      valid_from: 2025-08-04
      text: 处理冷库温度报警
      steps: [核对探头读数。, 检查门封条和化霜记录。, 两小时内未恢复则转移货物。]
  - by: wei
    about: telemetry-db-01
    says:
      kind: procedure
      scope: org
      valid_from: 2026-02-17
      text: Fail over the telemetry database
      steps: [Pause alarm-service., Promote telemetry-db-02., Point alarm-service at it and resume.]

questions:
  - {query: "What should I know before I contact Quayside Fish & Ice?", by: [ana, wei]}
  - {query: "Who is the CFO at Quayside?", by: [wei]}
  - {query: "What depends on telemetry-db-01, and how do I fail it over?", by: [wei]}
  - {query: "澄海冷链的温度报警怎么处理？", by: [wei]}
  - {query: "Thanks, that's all", by: [ana]}
