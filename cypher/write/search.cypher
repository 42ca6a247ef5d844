// Passages and names are derived from memories, and change in their memory's transaction.
// Those of main's current version have no `edition`. Any other's is `~branch~version`, which also follows the memory's id
// in a passage's. What a later version replaces moves to the space with a `p` after it, where only `known_at` looks.

// name: create_passages
UNWIND $rows AS row
CREATE (p:Passage)
SET p = row

// name: retire_entries
// Returns the vectors, which are kept where the text has not changed. A row with no `past` edition is deleted.
UNWIND $rows AS row
CALL (row) {
  MATCH (n:Name {memory: row.memory}) WHERE n.space = row.space
  CALL (n, row) { WHEN row.past IS NULL THEN DELETE n ELSE SET n.space = n.space + 'p', n.edition = row.past }
}
MATCH (p:Passage) WHERE p.id >= row.id AND p.id < row.id + '.'
WITH p, row, p.gist AS gist, p {.vector, .vector_b} AS vectors
CALL (p, row) {
  WHEN row.past IS NULL THEN DELETE p
  ELSE SET p.id = p.memory + row.past + substring(p.id, size(row.id)), p.edition = row.past, p.replaced = row.replaced,
           p.tags = replace(p.tags, p.space, p.space + 'p') + ' ' + row.tag, p.space = p.space + 'p'
}
FILTER $vectors
RETURN gist, vectors

// name: create_names
UNWIND $rows AS row
CREATE (n:Name)
SET n = row

// name: unembedded
// For the worker, which sends nothing of it to any caller.
UNWIND $ids AS id
MATCH (m:Memory {_id: id})
CALL (m, id) {
  RETURN m AS v, id + coalesce('~' + m._branch + '~' + m._version, '') AS lead
  UNION ALL
  FILTER m._drafts IS NOT NULL
  MATCH (v:Version {_id: id}) WHERE v._branch IS NOT NULL
  RETURN v, id + '~' + v._branch + '~' + v._version AS lead
}
FILTER EXISTS { MATCH (p:Passage) WHERE p.id >= lead AND p.id < lead + '.' AND coalesce(p.vector, p.vector_b) IS NULL }
RETURN properties(v) AS memory

// name: set_vectors
// A passage that was rewritten meanwhile has another gist, and a job of its own.
UNWIND $rows AS row
MATCH (p:Passage {id: row.id})
WHERE p.gist = row.gist
SET p += row.vectors
