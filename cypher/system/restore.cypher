// A restore takes many transactions. An UnfinishedRestore node says that all which the tenant holds is its work.

// name: unfinished_restore
MATCH (r:UnfinishedRestore {tenant: $tenant})
RETURN r.at AS at, r.spaces AS spaces, r.uploads AS uploads

// name: begin_restore
MERGE (r:UnfinishedRestore {tenant: $tenant})
SET r.at = coalesce(r.at, $now), r.spaces = $spaces, r.uploads = $uploads

// name: set_audit_aside
// Commands that found the tenant empty, or half restored, left records. They will join the restored chain.
MATCH (a:Audit)
WHERE a.tenant = $tenant AND a.at >= $since
SET a:EarlierAudit, a._user = head(COLLECT { MATCH (p:Principal {id: a.principal}) RETURN p.user })
REMOVE a:Audit, a._seal, a._hash, a._salt, a._conversation_hash

// name: delete_nodes
UNWIND $addresses AS address
MATCH (n)
WHERE elementId(n) = address
CALL (n) { MATCH (n)-[r]-() DELETE r }
DELETE n

// name: finish_restore
CALL () {
  MATCH (a:EarlierAudit {tenant: $tenant})
  CALL (a) {
    FILTER a._user IS NOT NULL
    MERGE (p:Principal {tenant: $tenant, user: a._user})
    ON CREATE SET p.id = a.principal
    SET a.principal = p.id
  }
  SET a:Audit
  REMOVE a:EarlierAudit, a._user
}
MATCH (r:UnfinishedRestore {tenant: $tenant})
DELETE r

// name: records_set_aside
MATCH (a:EarlierAudit {tenant: $tenant})
RETURN count(a) AS records
