// The audit trail's hash chain.

// name: audit_seal
CREATE INDEX audit_seal IF NOT EXISTS FOR (a:Audit) ON (a.tenant, a._seal)

// name: seal_number
CREATE CONSTRAINT seal_number IF NOT EXISTS FOR (s:AuditSeal) REQUIRE (s.tenant, s.number) IS UNIQUE

// name: audit_head
CREATE CONSTRAINT audit_head IF NOT EXISTS FOR (h:AuditHead) REQUIRE h.tenant IS UNIQUE
