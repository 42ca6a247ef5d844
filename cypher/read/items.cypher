// memories.cypher explains the gate's parameters.

// name: list_items
// One scope's: the one of $topic, or all whose paths begin with $path. With a $vector, each is compared with it exactly,
// as an index would cut off before the namespace is looked at.
WHEN $topic IS NULL THEN {
  MATCH (m:Memory) WHERE m._space IN $spaces AND m._kind = 'fact' RETURN m
} ELSE {
  UNWIND [$topic] AS topic
  MATCH (m:Memory {_topic: topic})
  RETURN m
}
NEXT
FILTER m._type = 'item' AND m._attribute STARTS WITH $path AND m._scope = $scope
  AND m._space IN $spaces AND m._since <= $at AND m._until > $at
LET score = CASE WHEN $vector IS NOT NULL THEN head(COLLECT {
  MATCH (p:Passage {id: m._id}) RETURN 2 * vector.similarity.cosine(p[$slot], $vector) - 1
}) END
WITH m, score, [toInteger(-1000000 * coalesce(score, -1)), m._attribute] AS place
FILTER $count OR $cursor IS NULL OR place > $cursor
WITH place, m, score ORDER BY place LIMIT $reach
WITH count(*) AS total, collect(CASE WHEN $cursor IS NULL OR place > $cursor THEN [place, m, score] END)[..$limit] AS rows
RETURN total, COLLECT {
  UNWIND rows AS row
  WITH row[0] AS place, row[1] AS m, row[2] AS score
  RETURN {place: place, item: {memory: properties(m), score: score}} ORDER BY place
} AS page
