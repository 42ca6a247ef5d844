// What importing a wiki page looks up. memories.cypher explains the gate's parameters.

// name: page_memories
// All that ever came from one page, whatever its status. The page's id begins each record key.
MATCH (m:Memory)
WHERE m._record_key STARTS WITH $prefix AND m._space IN $spaces
RETURN properties(m) AS memory ORDER BY m._record_key, m._id

// name: namesake_page_memories
// The same, for every page with one file name and title.
MATCH (m:Memory {_record_handle: $handle})
WHERE m._space IN $spaces
RETURN properties(m) AS memory ORDER BY m._record_key, m._id

// name: page_links
// The open ones, and those that a person closed, which are not to be made again.
UNWIND $ids AS id
MATCH (m:Memory {_id: id})-[r:APPLIES_TO|SUPERSEDES|WAS]->(other)
WHERE m._space IN $spaces AND r._space IN $spaces AND other._space IN $spaces
  AND (r._closed_by IS NULL OR EXISTS { (:Commit {id: r._closed_by, action: 'link.close'}) })
RETURN properties(r) AS link ORDER BY r._id
