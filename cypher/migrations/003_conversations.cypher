// Format 3: turns, and what is learned from them.

// name: turn_place
CREATE INDEX turn_place IF NOT EXISTS FOR (t:Turn) ON (t._conversation, t._space, t._place)

// name: turn_expiry
CREATE INDEX turn_expiry IF NOT EXISTS FOR (t:Turn) ON t._expires_at

// name: memory_holder
CREATE INDEX memory_holder IF NOT EXISTS FOR (m:Memory) ON m._holder

// name: memory_likeness
CREATE FULLTEXT INDEX memory_likeness IF NOT EXISTS FOR (m:Fact|Rule|Event|Procedure) ON EACH [m._likeness]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}

// name: fact_pinned
CREATE INDEX fact_pinned IF NOT EXISTS FOR (m:Fact) ON m._pinned

// name: rule_pinned
CREATE INDEX rule_pinned IF NOT EXISTS FOR (m:Rule) ON m._pinned
