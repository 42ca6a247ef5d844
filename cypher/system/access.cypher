// Keys, users and scopes. None of these returns memory.

// name: create_key
CREATE (k:ApiKey)
SET k = $key

// name: save_sign_in
MERGE (k:ApiKey {id: $key.id})
SET k = $key

// name: credentials
// The key, the person whom it acts for, the grants to everyone, the policy, and the scopes of the person's isolated agents:
// all that most requests need, in one trip.
MATCH (k:ApiKey {id: $id})
OPTIONAL MATCH (person:Principal {tenant: k.tenant, user: coalesce($user, k.user)})
OPTIONAL MATCH (everyone:Principal {tenant: k.tenant, user: '*'})
OPTIONAL MATCH (policy:TenantPolicy {tenant: k.tenant})
RETURN properties(k) AS key, properties(person) AS person, properties(everyone) AS everyone, policy.text AS policy, COLLECT {
  MATCH (s:Scope) WHERE s.tenant = k.tenant AND s.name STARTS WITH 'user:' + k.user + '/' RETURN s.name
} AS isolated

// name: list_keys
MATCH (k:ApiKey {tenant: $tenant})
WHERE k.issuer IS NULL
RETURN properties(k) AS key
ORDER BY k.created_at

// name: change_key
MATCH (k:ApiKey {id: $id, tenant: $tenant})
WHERE k.issuer IS NULL
SET k += $changes
RETURN properties(k) AS key

// name: principal
MERGE (p:Principal {tenant: $tenant, user: $user})
ON CREATE SET p.id = $id
RETURN properties(p) AS person

// name: grant
UNWIND $rows AS row
MERGE (p:Principal {tenant: $tenant, user: row.user})
ON CREATE SET p.id = row.id
SET p.read = row.read, p.write = row.write, p.entity = row.entity
RETURN properties(p) AS person

// name: find_user
MATCH (p:Principal {tenant: $tenant, user: $user})
RETURN properties(p) AS person

// name: branch_ids
MATCH (b:GraphBranch) WHERE b.tenant = $tenant
RETURN b.id AS id

// name: scopes_starting_with
UNWIND $prefixes AS prefix
MATCH (s:Scope)
WHERE s.tenant = $tenant AND s.name STARTS WITH prefix
RETURN s.name AS name

// name: tenants_with_scopes
MATCH (s:Scope&!Memory)
RETURN DISTINCT s.tenant AS tenant ORDER BY tenant LIMIT 8
