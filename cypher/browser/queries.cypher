// Browser's saved queries. The first comment is the title, and the second goes into the guide.
// They use nothing that an analyst's copy lacks.

// name: customer_overview
// Customer overview
// A customer with its people, deals, tickets, rules and facts. Put part of its name between the quotes.
WITH '' AS wanted
MATCH (customer:Account|Company|Customer|Organization)
WHERE lower(customer.name) CONTAINS lower(wanted) AND customer._status = 'active' AND customer._branch IS NULL
WITH customer ORDER BY COUNT { (customer)--() } DESC, customer.name LIMIT 3
OPTIONAL MATCH around = (customer)-[link:!WAS]-(other:!Turn)
WHERE other._status = 'active' AND link._branch IS NULL
RETURN customer, around LIMIT 150

// name: dependants
// What depends on a host
// All that needs it, up to four steps away. Put part of its name between the quotes.
WITH '' AS wanted
MATCH (host:Entity)
WHERE lower(host.name) CONTAINS lower(wanted) AND EXISTS { (host)<-[:DEPENDS_ON|RUNS_ON|HOSTED_ON|USES]-() }
WITH host ORDER BY COUNT { (host)<-[:DEPENDS_ON|RUNS_ON|HOSTED_ON|USES]-() } DESC, host.name LIMIT 3
MATCH needs = (:Entity)-[:DEPENDS_ON|RUNS_ON|HOSTED_ON|USES*1..4]->(host)
WHERE all(each IN nodes(needs) WHERE each._status = 'active') AND all(each IN relationships(needs) WHERE each._branch IS NULL)
RETURN needs LIMIT 150

// name: hot_spots
// Incident hot spots
// The systems and customers that have the most tickets.
MATCH (ticket:Event)-[link:AFFECTS|ABOUT]->(subject:Entity)
WHERE ticket._open IS NOT NULL AND ticket._status = 'active' AND link._branch IS NULL
WITH DISTINCT subject, ticket
RETURN subject.name AS name, subject._type AS type, count(*) AS tickets, count(CASE WHEN ticket._open THEN 1 END) AS open,
       min(ticket._priority) AS highest_priority, toString(date(max(ticket._valid_from))) AS latest
ORDER BY tickets DESC, open DESC, name LIMIT 25

// name: this_week
// What changed this week
// What was stored, changed or archived in the last seven days.
MATCH (memory:Memory&!Turn)
WITH memory, coalesce(memory._revised_at, memory._recorded_at) AS at
WHERE at > datetime() - duration({days: 7}) AND memory._branch IS NULL
RETURN left(toString(at), 16) AS utc, CASE memory._version WHEN 1 THEN 'new' ELSE 'changed' END AS change,
       memory._kind AS kind, memory.name AS name, memory._status AS status, memory._source AS source
ORDER BY at DESC, name LIMIT 200

// name: duplicates
// Duplicates
// Records that are merged, and those that may be the same and wait for a reviewer.
MATCH (one:Entity)-[link:SAME_AS|MAYBE_SAME_AS]->(other:Entity)
WHERE link._branch IS NULL
RETURN CASE type(link) WHEN 'SAME_AS' THEN 'merged' ELSE 'in review' END AS status, one.name AS name, one._source AS source,
       other.name AS other_name, other._source AS other_source, link._reason AS why
ORDER BY status, name LIMIT 200

// name: provenance
// Where a memory came from
// Its source, its file and line or the turns that state it, and what it replaced. Put some of its words between the quotes.
WITH '' AS wanted
MATCH (memory:Memory&!Turn)
WHERE lower(memory._text) CONTAINS lower(wanted) AND memory._branch IS NULL
WITH memory ORDER BY memory._recorded_at DESC LIMIT 25
RETURN memory.name AS name, memory._source AS source, memory._authority AS authority, memory._origin AS file_and_line,
       [(memory)-[:DERIVED_FROM]->(earlier) | earlier.name] AS derived_from,
       [(memory)-[:SUPERSEDES]->(older) | older.name] AS replaces, memory._commit AS commit
