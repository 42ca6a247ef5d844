// What a branch holds. These run as written, with main's spaces and the branch's, whose id is $branch.

// name: named_branches
// A name is unique within a scope. memories.cypher explains the paging.
MATCH (b:GraphBranch)
WHERE b.tenant = $tenant AND b.name IS NOT NULL AND b.space IN $spaces AND ($name IS NULL OR $name IN [b.name, b.id])
WITH b, [b.name, b.id] AS place
FILTER $count OR $cursor IS NULL OR place > $cursor
WITH place, b ORDER BY place LIMIT $reach
WITH count(*) AS total, collect(CASE WHEN $cursor IS NULL OR place > $cursor THEN [place, b] END)[..$limit] AS rows
RETURN total, [row IN rows | {place: row[0], item: properties(row[1])}] AS page

// name: branch_contents
// The memories that it has made or changed, oldest first; and those whose links it has, as its audit records list them.
RETURN COLLECT {
  CALL () {
    MATCH (m:Memory) WHERE m._space IN $own AND m._kind IS NOT NULL RETURN m
    UNION
    MATCH (v:Version {_branch: $branch}) WHERE v._space IN $spaces MATCH (m:Memory {_id: v._id}) RETURN m
  }
  FILTER m._space IN $spaces
  RETURN m._id ORDER BY m._recorded_at, m._id
} AS memories, COLLECT {
  MATCH (c:Commit {branch: $branch})
  MATCH (a:Audit {commit: c.id})
  UNWIND a.links AS link
  WITH DISTINCT split(link, '-')[0] AS id
  MATCH (m:Memory {_id: id})
  WHERE EXISTS { (m)-[r]->(other) WHERE r._branch = $branch AND all(x IN [m._space, r._space, other._space] WHERE x IN $spaces) }
  RETURN id ORDER BY id
} AS starts, COLLECT {
  MATCH (c:Commit {branch: $branch}) WHERE any(space IN c.spaces WHERE space IN $spaces)
  UNWIND c.sources AS source
  RETURN DISTINCT source ORDER BY source
} AS sources

// name: forks
// For each of main's memories that the branch has changed: main's version now, and the one that the branch began with.
UNWIND $ids AS id
MATCH (m:Memory {_id: id})
WHERE m._space IN $spaces AND m._branch IS NULL
LET fork = head(COLLECT { MATCH (v:Version {_id: id}) WHERE v._branch = $branch RETURN v._version - 1 ORDER BY v._version })
RETURN properties(m) AS main, CASE WHEN m._version = fork THEN properties(m) ELSE head(COLLECT {
  MATCH (v:Version {_id: id}) WHERE v._version = fork AND v._branch IS NULL AND v._space IN $spaces RETURN properties(v)
}) END AS base

// name: branch_links
// One that is `copied` is main's, closed on the branch.
UNWIND $ids AS id
MATCH (m:Memory {_id: id})
USING INDEX m:Memory(_id)
WHERE m._space IN $spaces
MATCH (m)-[r]->(other)
WHERE r._branch = $branch AND r._space IN $spaces AND other._space IN $spaces
RETURN properties(r) AS link, r._type = 'SUPERSEDES' AND (m._topic IS NOT NULL OR EXISTS {
         MATCH (v:Version {_id: id}) WHERE v._topic IS NOT NULL
       }) AS in_slot,
       EXISTS { (m)-[same {_id: r._id}]->(other) WHERE same._branch IS NULL } AS copied
ORDER BY r._recorded_at, r._id

// name: branch_references
// Those that it has made, and those of main's that it has withdrawn.
MATCH (r:Reference)
WHERE r.space IN $spaces AND (r.branch = $branch OR $branch IN r.drafts)
RETURN properties(r) AS reference, r.branch IS NULL AS withdrawn ORDER BY r.id

// name: branch_is_learning
RETURN EXISTS {
  MATCH (j:QueuedJob {kind: 'learn'}) WHERE j.due IS NOT NULL AND j.branch = $branch AND j.space IN $spaces
} AS learning
