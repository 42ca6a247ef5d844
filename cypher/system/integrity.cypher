// For `graphmem check`, which shows ids and never content.

// name: stored_entries
UNWIND $ids AS id
RETURN id, COLLECT {
  MATCH (p:Passage) WHERE p.id STARTS WITH id
  RETURN p {.id, .memory, .space, .kind, .since, .until, .terms, .gist, .edition, embedded: p[$slot] IS NOT NULL}
} AS passages, COLLECT {
  MATCH (n:Name {memory: id}) RETURN n {.key, .space, .since, .until, .edition}
} AS names

// name: stored_states
// As `all_states`, with no lock.
UNWIND $ids AS id
MATCH (m:Memory {_id: id})
CALL (m, id) { RETURN m AS v UNION ALL MATCH (v:Version {_id: id}) RETURN v }
RETURN v {.*, _recorded_at: toString(v._recorded_at), _valid_from: toString(v._valid_from),
          _state_from: toString(v._state_from), _exported_at: toString(v._exported_at)} AS memory,
       v:Memory AS current, EXISTS { (:Commit {id: v._commit}) } AS committed
ORDER BY id, v._version

// name: queued_memories
MATCH (j:QueuedJob {tenant: $tenant})
UNWIND j.memories AS id
RETURN id

// name: crowded_slots
// A contested value stands beside the one that it differs from, until a reviewer decides.
MATCH (m:Memory)
WHERE m._topic IS NOT NULL AND m._space IN $spaces AND m._since <= $at AND m._until > $at AND NOT coalesce(m._contested, false)
WITH m._space AS space, m._topic AS topic, collect(m._id) AS ids
FILTER size(ids) > 1
UNWIND ids AS id
RETURN id

// name: crossing_edges
MATCH (start:Memory)-[r]->(end)
WHERE start._space IN $spaces
  AND NOT (coalesce(r._space IN $spaces, false) AND coalesce(end._space IN $spaces, false) AND end:Memory)
RETURN coalesce(r._id, start._id) AS id

// name: stray_entries
CALL () { MATCH (entry:Passage&!Memory) RETURN entry UNION ALL MATCH (entry:Name&!Memory) RETURN entry }
FILTER entry.space IN $spaces AND NOT EXISTS { (:Memory {_id: entry.memory}) }
RETURN DISTINCT entry.memory AS id

// name: stray_versions
MATCH (v:Version&!Memory)
WHERE v._space IN $spaces AND NOT EXISTS { (:Memory {_id: v._id}) }
RETURN DISTINCT v._id AS id

// name: homeless_memories
MATCH (m:Memory)
WHERE NOT coalesce(m._space IN $spaces, false)
  AND NOT EXISTS { MATCH (restore:UnfinishedRestore) WHERE m._space IN restore.spaces }
RETURN coalesce(m._id, elementId(m)) AS id

// name: stranded_jobs
// No worker will take these: they are set aside, or due later than any lease or retry lasts.
MATCH (j:QueuedJob {tenant: $tenant})
WHERE j.due IS NULL OR j.due > $latest
RETURN j.id AS id

// name: wake_jobs
UNWIND $ids AS id
MATCH (j:QueuedJob {id: id})
SET j.due = $now, j.attempts = 0

// name: jobless_uploads
MATCH (u:Upload&!Memory {tenant: $tenant})
WHERE u.status IN ['queued', 'running'] AND u.expires_at IS NULL AND NOT EXISTS { (:QueuedJob {id: u.id}) }
RETURN u.id AS id
