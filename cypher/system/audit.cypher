// Audit records hold ids and no content, and name people by their random principal id.

// name: record_audit
CREATE (a:Audit)
SET a = $audit

// name: search_audit
// Newest first. read/memories.cypher explains the paging.
OPTIONAL MATCH (person:Principal {tenant: $tenant, user: $user})
MATCH (a:Audit)
WHERE a.tenant = $tenant AND a.at IS NOT NULL
  AND ($user IS NULL OR a.principal = person.id)
  AND ($agent IS NULL OR a.agent = $agent)
  AND ($memory IS NULL OR $memory IN a.memories OR $memory IN a.links)
WITH a, [-(a.at.epochSeconds * 1000000 + a.at.microsecond), a.id] AS place
FILTER $count OR $cursor IS NULL OR place > $cursor
WITH place, a ORDER BY place LIMIT $reach
WITH count(*) AS total, collect(CASE WHEN $cursor IS NULL OR place > $cursor THEN [place, a] END)[..$limit] AS rows
RETURN total, COLLECT {
  UNWIND rows AS row
  WITH row[0] AS place, row[1] AS a
  OPTIONAL MATCH (p:Principal {id: a.principal})
  RETURN {place: place, item: a {.*, user: p.user}} ORDER BY place
} AS page
