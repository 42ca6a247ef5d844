// The write path. One transaction runs these for a change set, after the caller's right to each scope is checked.

// name: lock
// Locks come first and in sorted order, so that writers queue instead of deadlocking.
UNWIND $ids AS id
MERGE (l:Lock {id: id})
SET l.held = true
REMOVE l.held

// name: lock_memories
// Writing to a node locks it; what is read afterwards cannot change until the transaction ends.
UNWIND $ids AS id
MATCH (m:Memory {_id: id})
WHERE m._space IN $spaces
SET m._locked = true
REMOVE m._locked

// name: create_memories
UNWIND $rows AS row
CREATE (m:Memory:$($labels))
SET m = row

// name: revise_memories
// The old state moves to an unconnected Version. A row whose base version has moved on is not counted.
UNWIND $rows AS row
MATCH (m:Memory {_id: row.properties._id})
SET m._locked = true
REMOVE m._locked
WITH m, row WHERE m._version = row.properties._version - 1
CREATE (v:Version)
SET v = properties(m)
SET m = row.properties
REMOVE m:$(row.dropped_labels)
SET m:$(row.labels)
RETURN count(*) AS revised

// name: create_links
UNWIND $rows AS row
MATCH (start:Memory {_id: row._start})
MATCH (end:Memory {_id: row._end})
CREATE (start)-[r:$($type)]->(end)
SET r = row, r._commit = $commit, r._recorded_at = $now

// name: close_links
// Retyped WAS, so that plain Cypher gives today's answer. It keeps its type, and when we learned of each end.
UNWIND $rows AS row
MATCH (start:Memory {_id: row.start})-[r:!WAS {_id: row.id}]->(end)
CREATE (start)-[was:WAS]->(end)
SET was = properties(r), was._valid_to = row.valid_to, was._until = row.until,
    was._closed_at = $now, was._closed_by = $commit
DELETE r

// name: save_references
UNWIND $rows AS row
MERGE (r:Reference {id: row.id})
SET r = row

// name: withdraw_references
UNWIND $ids AS id
MATCH (r:Reference {id: id})
DELETE r

// name: record_commit
// One audit record for each transaction, in that transaction. Scopes are listed so that patterns can find them.
MERGE (c:Commit {id: $commit.id})
ON CREATE SET c = $commit, c.spaces = []
SET c.spaces = c.spaces + [space IN $spaces WHERE NOT space IN c.spaces]
CREATE (a:Audit)
SET a = $audit
FOREACH (scope IN $scopes | MERGE (:Scope {tenant: $commit.tenant, name: scope}))

// name: finish_commit
MATCH (c:Commit {id: $id})
SET c.status = $status
RETURN c.id AS id

// name: take_receipt
// A second request with the same idempotency key waits here for the first, then finds its answer.
MERGE (r:Receipt {id: $id})
SET r.at = coalesce(r.at, $now)
RETURN r.request AS request, r.response AS response, r.spaces AS spaces

// name: fill_receipt
MATCH (r:Receipt {id: $id})
SET r.request = $request, r.response = $response, r.spaces = $spaces, r.memories = $memories

// name: link_types
CALL db.relationshipTypes() YIELD relationshipType
RETURN relationshipType AS type
