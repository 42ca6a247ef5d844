// What an import looks up. memories.cypher explains the gate's parameters.

// name: record_states
// Enough to tell that a row is unchanged, without loading its record.
UNWIND $keys AS key
MATCH (m:Memory {_record_key: key})
WHERE m._space IN $spaces
RETURN key, m._id AS id, m._row_digest AS row_digest, m._scope AS scope

// name: record_ids
// The records that each key or handle stands for. Two are enough to know that a name is ambiguous.
UNWIND $keys AS key
CALL (key) {
  MATCH (m:Memory {_record_key: key}) WHERE m._space IN $spaces RETURN m._id AS id
  UNION
  MATCH (m:Memory {_record_handle: key}) WHERE m._space IN $spaces AND m._until > $at RETURN m._id AS id LIMIT 2
}
RETURN key, collect(id) AS ids

// name: references
UNWIND $ids AS id
MATCH (r:Reference {id: id})
WHERE r.space IN $spaces
RETURN properties(r) AS reference

// name: waiting_references
MATCH (r:Reference)
WHERE r.waiting_in = $source AND r.id > $cursor AND r.space IN $spaces
WITH r ORDER BY r.waiting_in, r.id LIMIT $limit
RETURN properties(r) AS reference
