// What the learner asks. memories.cypher explains the gate's parameters.

// name: alike
// What a new statement may repeat or replace. Passages would not do: what is held has none.
// The index weighs terms by all scopes' counts, so it only nominates, and the readable overlap decides.
CALL () {
  UNWIND $searches AS search
  CALL (search) {
    CALL db.index.fulltext.queryNodes('memory_likeness', search.query, {limit: 50 * $limit}) YIELD node AS m
    WHERE m._space IN $within
    RETURN m ORDER BY size([term IN m._gist WHERE term IN search.terms]) DESC, m._dated DESC, m._id LIMIT $limit
  }
  RETURN m
  UNION
  MATCH (m:Memory) WHERE m._holder IN $holders AND m._kind = 'procedure' RETURN m
  UNION
  UNWIND $ids AS id MATCH (m:Memory {_id: id}) RETURN m
}
FILTER m._space IN $spaces AND m._scope = $scope
RETURN collect({
  memory: m {.*, _recorded_at: toString(m._recorded_at), _valid_from: toString(m._valid_from)},
  subjects: [(m)-[r:ABOUT|APPLIES_TO]->(s) WHERE r._space IN $spaces AND s._space IN $spaces | s._id]
}) AS known

// name: runs
UNWIND $signatures AS signature
RETURN signature, COLLECT {
  MATCH (t:Memory {_holder: signature})
  WHERE t._kind = 'turn' AND t._space IN $spaces AND t._scope = $scope AND t._until > $at
  RETURN t._id ORDER BY t._dated DESC, t._id LIMIT $limit
} AS turns

// name: names_starting
// For a name that was cut short. One more than $limit shows that there are too many to tell.
UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (n:Name)
  WHERE n.key STARTS WITH key AND n.memory IS NOT NULL AND n.space IN $spaces AND n.since <= $at AND n.until > $after
    AND n.naming = 'name'
  RETURN DISTINCT n.memory ORDER BY n.memory LIMIT $limit + 1
} AS ids
