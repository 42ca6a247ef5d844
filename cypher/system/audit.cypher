// Audit records hold ids and no content, and name people by their random principal id.

// name: record_audit
CREATE (a:Audit)
SET a = $audit

// name: search_audit
// Newest first.
OPTIONAL MATCH (person:Principal {tenant: $tenant, user: $user})
MATCH (a:Audit)
WHERE a.tenant = $tenant AND a.at IS NOT NULL
  AND ($user IS NULL OR a.principal = person.id)
  AND ($agent IS NULL OR a.agent = $agent)
  AND ($memory IS NULL OR $memory IN a.memories OR $memory IN a.links)
WITH collect(a) AS found
RETURN size(found) AS total, COLLECT {
  UNWIND found AS a
  WITH a, [-(a.at.epochSeconds * 1000000 + a.at.microsecond), a.id] AS place
  WHERE $cursor IS NULL OR place > $cursor
  WITH a, place ORDER BY place LIMIT $limit
  OPTIONAL MATCH (p:Principal {id: a.principal})
  RETURN {place: place, item: a {.*, user: p.user}}
} AS page
