// The queries in read/ give what main holds now. On a branch, or at `known_at`, each runs with the phrases below in
// place of its own, so that it still filters before any limit. The gate then also supplies:
//   $known   what was stored by then counts
//   $branch  the branch's id, or ''
// `replaces` is a regular expression, and \1 is its first group. A phrase may use those above it, as in STATE(\1).
// This relies on names: r and same are edges, p is a passage, n is a name, and v is a version as it is stored.

// name: STATE
// The node that has this memory's content in the view, or null. A branch's change to one of main's is a Version.
CASE WHEN coalesce(\1._revised_at, \1._recorded_at) <= $known AND NOT $branch IN coalesce(\1._drafts, []) THEN \1
     WHEN \1._recorded_at <= $known THEN coalesce(head(COLLECT {
  MATCH (state:Version {_id: \1._id})
  WHERE coalesce(state._revised_at, state._recorded_at) <= $known
    AND coalesce(state._branch = $branch, \1._revised_at > $known)
  RETURN state ORDER BY state._branch IS NULL, state._version DESC LIMIT 1
}), CASE WHEN coalesce(\1._revised_at, \1._recorded_at) <= $known THEN \1 END) END

// name: EDITION
// What marks the passages and names of that state.
head([shown IN [STATE(\1)] | CASE WHEN shown = \1 AND \1._branch IS NULL THEN ''
                                  ELSE '~' + coalesce(shown._branch, '') + '~' + shown._version END])

// name: readable_link
// replaces: \b(r|same)\._space IN \$spaces
\1._space IN $spaces AND \1._recorded_at <= $known AND coalesce(\1._retracted_at > $known, true)
AND NOT $branch IN coalesce(\1._drafts, [])

// name: link_until
// replaces: \b(r)\._until
// A link that is no statement about the world has an empty window, whether or not it is closed.
CASE WHEN \1._closed_at > $known AND \1._since < 2^62 THEN toInteger(2^62)
     WHEN \1._retracted_at > $known THEN \1._valid_to.epochSeconds * 1000000 + \1._valid_to.microsecond
     ELSE \1._until END

// name: open_link_of_a_type
// replaces: \[(r|same):((?:(?!WAS)[A-Z_|])+)\]
[\1:\2|WAS WHERE \1._type IN split('\2', '|') AND coalesce(\1._closed_at > $known, true)]

// name: no_supersession
// replaces: \[(r):(!SUPERSEDES[^\]]*)\]
[\1:\2 WHERE \1._type <> 'SUPERSEDES']

// name: closed_link
// replaces: (?<!\[)\b(r):WAS
coalesce(\1._closed_at <= $known, false)

// name: whole_link
// replaces: properties\((r)\)
\1 {.*, _id: coalesce(\1._link, \1._id), _valid_to: CASE WHEN \1._closed_at <= $known THEN \1._valid_to END}

// name: link_end
// replaces: \b(r) \{([^{}]*)\._valid_to
\1 {\2_id: coalesce(\1._link, \1._id), _valid_to: CASE WHEN \1._closed_at <= $known THEN \1._valid_to END

// name: readable_reference
// replaces: \b(r)\.space IN \$spaces
\1.space IN $spaces AND NOT $branch IN coalesce(\1.drafts, [])

// name: holding_memory
// replaces: \b(\w+)\._space IN \$spaces AND \w+\._since <= \$at AND \w+\._until > (\$\w+)
// The phrases below would say the same, and take three times as long to plan.
\1._space IN $spaces
AND any(shown IN [STATE(\1)] WHERE shown._space IN $spaces AND shown._since <= $at AND shown._until > \2)

// name: readable_memory
// replaces: \b(?!v\.)(\w+)\._space IN \$spaces
// History needs both the old and the current scope.
\1._space IN $spaces AND (STATE(\1))._space IN $spaces

// name: whole_memory
// replaces: properties\((?!v\))(\w+)\)
properties(STATE(\1))

// name: part_of_a_memory
// replaces: \b(?![rvc] )(\w+) \{(\.[^{}]*)\}
head([\1 IN [STATE(\1)] | \1 {\2}])

// name: changing_property
// replaces: \b(?![rv]\.|same\.)(\w+)\.(name|_(?:since|until|status|valid_to|open|priority|dated|scope|version|row_digest|exported_at|commit|origin|pinned))\b
(STATE(\1)).\2

// name: by_topic
// replaces: MATCH \((m):Memory \{_topic: topic\}\)
// A memory can join a slot on a branch.
CALL (topic) {
  MATCH (\1:Memory {_topic: topic}) RETURN \1
  UNION
  MATCH (state:Version {_topic: topic}) WHERE state._branch = $branch MATCH (\1:Memory {_id: state._id}) RETURN \1
}
WITH *

// name: by_pin
// replaces: MATCH \((m):Rule \{_pinned: true\}\) RETURN m
MATCH (\1:Rule {_pinned: true}) RETURN \1
UNION
MATCH (state:Version {_pinned: true}) WHERE state._kind IN ['fact', 'rule'] MATCH (\1:Memory {_id: state._id}) RETURN \1

// name: lead_passage
// replaces: \(p:Passage \{id: (\w+)\._id\}\)
(p:Passage {id: \1._id + EDITION(\1)})

// name: readable_passage
// replaces: \b(p)\.space IN \$spaces(?= AND p\.(?:since|kind))
\1.space IN $spaces AND \1.stored <= $known_ticks AND \1.replaced > $known_ticks

// name: memory_of_a_passage
// replaces: \((\w+):Memory \{_id: p\.memory\}\)
(\1:Memory {_id: p.memory} WHERE EDITION(\1) = coalesce(p.edition, ''))

// name: readable_name
// replaces: \b(n)\.space IN \$spaces
\1.space IN $spaces AND EXISTS {
  MATCH (bearer:Memory {_id: \1.memory}) WHERE bearer._space IN $spaces AND EDITION(bearer) = coalesce(\1.edition, '')
}
