// What a revert writes besides its change set, in the same transaction.

// name: archive_records
// What `revise_memories` would make of them. One that has changed meanwhile is not counted.
UNWIND $ids AS id
MATCH (m:Memory {_id: id})
SET m._locked = true
REMOVE m._locked
FILTER m._version = 1
CREATE (v:Version)
SET v = properties(m), v._drafts = null
SET m._status = 'archived', m._version = 2, m._commit = $revert, m._revised_at = $now, m._since = $forever, m._until = $never
REMOVE m._origin, m._row_digest, m._exported_at, m._valid_to, m._size
RETURN count(*) AS archived

// name: retract_open_links
// What `close_links` and then `retract_links` would make of them.
UNWIND $ids AS id
MATCH (start:Memory {_id: split(id, '-')[0]})-[r:!WAS {_id: id}]->(end)
WHERE r._branch IS NULL
CREATE (start)-[was:WAS]->(end)
SET was = r {.*, _valid_to: coalesce(r._valid_from, $now), _closed_at: $now, _closed_by: $revert,
             _link: id, _id: id + '-' + $revert, _until: $never, _retracted_at: $now, _retracted_by: $revert}
DELETE r
RETURN count(*) AS retracted

// name: retract_links
// A closed edge that was never true shows at no time. It gives up its id, so that the link can come back under it.
UNWIND $rows AS row
MATCH (:Memory {_id: row.start})-[was:WAS {_id: row.id}]->()
WHERE was._branch IS NULL
SET was._link = row.id, was._id = row.id + '-' + $revert, was._until = $never,
    was._retracted_at = $now, was._retracted_by = $revert

// name: trace_references
// A reference that is brought back remembers the commits that stored it before.
UNWIND $addresses AS address
MATCH (past:PastReference)
WHERE elementId(past) = address
MATCH (r:Reference {id: past.id})
WHERE r.commit = $revert AND r.space = past.space
SET past.restored_by = $revert, r.lineage = coalesce(past.lineage, []) + coalesce(past.commit, [])

// name: recheck_rows
// These records have lost a link or a target without getting a version. A digest that no row has makes the next
// import read their rows again, instead of passing them by as unchanged.
CALL () {
  UNWIND $ids AS id MATCH (m:Memory {_id: id}) RETURN m
  UNION
  UNWIND $keys AS key MATCH (m:Memory {_record_key: key}) RETURN m
  UNION
  UNWIND $targets AS id MATCH (:Memory {_id: id})<-[r:!WAS]-(m) WHERE r._reference IS NOT NULL RETURN m
}
FILTER m._space IN $spaces AND m._row_digest IS NOT NULL AND m._commit <> $revert AND NOT m._commit IN $commits
SET m._row_digest = $revert

// name: mark_reverted
UNWIND $commits AS id
MATCH (c:Commit {id: id})
SET c.reverted_by = $revert

// name: unconfirm_records
// Rows that the import found unchanged took its date, which would go on refusing older exports. They get the date of
// the last import before it that stands. One pass finds them, and they are written in batches.
UNWIND $sources AS source
MATCH (c:Commit)
WHERE c.fingerprint IS NOT NULL AND c.tenant = $tenant AND source IN c.sources AND c.reverted_by IS NULL
  AND c.exported_at <= $exported_at AND c.branch IS NULL
WITH source, max(c.exported_at) AS earlier
FILTER earlier < $exported_at
MATCH (m:Memory)
WHERE m._space IN $spaces AND m._kind IS NOT NULL AND m._source = source AND m._exported_at = $exported_at
  AND m._commit <> $commit
CALL (m, earlier) { SET m._exported_at = earlier } IN TRANSACTIONS OF 10000 ROWS

// name: drop_needless_jobs
// No vector is made for what was archived, so it leaves the backlog.
MATCH (j:QueuedJob {kind: $kind})
WHERE j.due IS NOT NULL AND j.space IN $spaces AND NOT EXISTS { UNWIND j.memories AS id MATCH (:Passage {id: id}) }
DELETE j

// name: forget_profiles
// Without its source no import finds it, and reverting the revert can give that back.
MATCH (p:InferredProfile)
WHERE p.source IS NOT NULL AND p.space IN $spaces AND any(id IN coalesce(p.lineage, []) + p.commit WHERE id IN $commits)
SET p.forgotten_source = p.source, p.forgotten_by = $revert
REMOVE p.source

// name: remember_profiles
MATCH (p:InferredProfile)
WHERE p.forgotten_by IN $commits AND p.space IN $spaces AND NOT EXISTS { (:InferredProfile {source: p.forgotten_source, title: p.title, space: p.space}) }
SET p.source = p.forgotten_source, p.lineage = coalesce(p.lineage, []) + $revert
REMOVE p.forgotten_source, p.forgotten_by

// name: finish_revert
// $undoes is the commit, then the one that it had reverted, and so on. Every second one of those stands again.
// Where the first revert undid several at once, $covers has them.
MATCH (revert:Commit {id: $revert})
SET revert.status = 'done', revert.conflicts = $conflicts
WITH revert
UNWIND range(1, size($undoes) - 1) AS depth
UNWIND CASE WHEN depth = size($undoes) - 1 AND size($covers) > 0 THEN $covers ELSE [$undoes[depth]] END AS id
MATCH (c:Commit {id: id})
SET c.reverted_by = CASE WHEN depth % 2 = 0 THEN coalesce(c.reverted_by, $undoes[depth - 1])
                         WHEN c.reverted_by <> $undoes[depth - 1] THEN c.reverted_by END
