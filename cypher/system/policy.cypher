// A tenant's policy is one JSON document. It holds no memory.

// name: stored_policy
MATCH (p:TenantPolicy {tenant: $tenant})
RETURN p.text AS text

// name: lock_policy
MERGE (p:TenantPolicy {tenant: $tenant})
SET p.held = true
REMOVE p.held
RETURN p.text AS text

// name: save_policy
MATCH (p:TenantPolicy {tenant: $tenant})
SET p.text = $text

// name: tenants
MATCH (s:Scope)
RETURN DISTINCT s.tenant AS tenant ORDER BY tenant
