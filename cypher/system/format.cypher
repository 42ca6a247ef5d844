// The server's version and the store's format.

// name: ping
RETURN 1 AS alive

// name: stored_format
MATCH (f:StoreFormat {id: 'graphmem'})
RETURN f.version AS version

// name: set_format
// The embedder is noted because vectors of different models cannot be compared.
MERGE (f:StoreFormat {id: 'graphmem'})
SET f.version = $version, f.embedder = coalesce(f.embedder, $embedder)

// name: await_indexes
CALL db.awaitIndexes(240)

// name: broken_indexes
SHOW INDEXES YIELD name, state
WHERE state <> 'ONLINE'
RETURN name
