// Passages and names are derived from memories, and change in their memory's transaction.

// name: create_passages
UNWIND $rows AS row
CREATE (p:Passage)
SET p = row

// name: remove_passages
// Returns the vectors, which are kept where the text has not changed.
UNWIND $ids AS id
MATCH (p:Passage) WHERE p.id STARTS WITH id
WITH p, p.gist AS gist, p.vector AS vector
DELETE p
RETURN gist, vector

// name: create_names
UNWIND $rows AS row
CREATE (n:Name)
SET n = row

// name: remove_names
UNWIND $rows AS row
MATCH (n:Name {key: row.key, memory: row.memory})
DELETE n

// name: unembedded
// For the worker, which sends nothing of it to any caller.
UNWIND $ids AS id
MATCH (m:Memory {_id: id})
WHERE EXISTS { MATCH (p:Passage) WHERE p.id STARTS WITH id AND p.vector IS NULL }
RETURN properties(m) AS memory

// name: set_vectors
// A passage that was rewritten meanwhile has another gist, and a job of its own.
UNWIND $rows AS row
MATCH (p:Passage {id: row.id})
WHERE p.gist = row.gist
SET p.vector = row.vector
