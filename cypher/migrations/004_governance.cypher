// Format 4: history, branches, review, forgetting, erasure and a sealed audit trail.

// name: policy_tenant
CREATE CONSTRAINT policy_tenant IF NOT EXISTS FOR (p:TenantPolicy) REQUIRE p.tenant IS UNIQUE
