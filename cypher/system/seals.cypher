// A tenant's audit records are sealed after they are written, into a chain of AuditSeal nodes. AuditHead is a copy of
// the last seal. Whatever changes the chain or a sealed record holds the chain's lock, which no other write takes.

// name: audited_tenants
CALL () {
  MATCH (n:Scope) RETURN n.tenant AS tenant
  UNION
  MATCH (n:ApiKey) RETURN n.tenant AS tenant
  UNION
  MATCH (n:Principal) RETURN n.tenant AS tenant
}
FILTER NOT EXISTS { (:UnfinishedRestore {tenant: tenant}) }
RETURN tenant ORDER BY tenant

// name: chain_end
OPTIONAL MATCH (h:AuditHead {tenant: $tenant})
RETURN properties(h) AS head, datetime() AS clock, EXISTS { (:UnfinishedRestore {tenant: $tenant}) } AS restoring,
  head(COLLECT {
    MATCH (s:AuditSeal) WHERE s.tenant = $tenant AND s.number > 0
    RETURN toInteger(s.number) ORDER BY s.tenant DESC, s.number DESC LIMIT 1
  }) AS last

// name: unsealed_records
// Only their addresses, because an import's records are large.
MATCH (a:Audit)
USING INDEX a:Audit(tenant, at)
WHERE a.tenant = $tenant AND a.at >= $since AND a._seal IS NULL
WITH a ORDER BY a.tenant, a.at LIMIT $limit
RETURN elementId(a) AS address, toString(a.at) AS at

// name: records_at
UNWIND $addresses AS address
MATCH (a:Audit)
WHERE elementId(a) = address
RETURN address, properties(a) AS record

// name: mark_sealed
UNWIND $rows AS row
MATCH (a:Audit)
WHERE elementId(a) = row.address
SET a += row.marks

// name: append_seal
CREATE (s:AuditSeal)
SET s = $seal
MERGE (h:AuditHead {tenant: $seal.tenant})
SET h = $seal

// name: seals_after
MATCH (s:AuditSeal)
WHERE s.tenant = $tenant AND s.number > $after AND s.number <= $last AND ($empty_too OR s.records > 0)
WITH s ORDER BY s.tenant, s.number LIMIT $limit
RETURN properties(s) AS seal

// name: sealed_records
MATCH (a:Audit {tenant: $tenant, _seal: $number})
RETURN collect(elementId(a)) AS addresses

// name: loose_records
// Those that no seal up to $last can hold. One dated before $since has missed the seal that should have held it.
MATCH (a:Audit)
WHERE a.tenant = $tenant AND NOT (a._seal IS :: INTEGER NOT NULL AND 1 <= a._seal <= $last)
WITH a, a._seal IS NULL AND coalesce(a.at >= $since, false) AS waiting
RETURN waiting, a._seal AS seal, count(*) AS records, min(toStringOrNull(a.id)) AS example

// name: expire_records
// A write's record keeps what revert and history need, and leaves the trail.
UNWIND $numbers AS number
MATCH (a:Audit {tenant: $tenant, _seal: number})
CALL (a) {
  WHEN a.commit IS NULL THEN {
    DETACH DELETE a
  } ELSE {
    FOREACH (key IN [key IN keys(a) WHERE NOT key IN $kept] | REMOVE a[key])
    SET a._expired = true
  }
}

// name: erase_audited_conversations
// Without its salt, what is left of a conversation's id cannot be tested against a guess.
MATCH (a:Audit)
WHERE a.tenant = $tenant AND a.at IS NOT NULL AND a.conversation IS NOT NULL
  AND (a.principal = $principal OR (a.conversation IN $conversations
                                    AND ($authors IS NULL OR coalesce(a.principal, a.agent) IN $authors)))
REMOVE a.conversation, a._salt
RETURN collect(a.id) AS ids

// name: erased_from_audit
MATCH (a:Audit)
WHERE a.tenant = $tenant AND a.at IS NOT NULL AND a.action = $action
UNWIND a.targets AS id
RETURN collect(id) AS ids
