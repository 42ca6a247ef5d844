// Format 1. Each statement can run twice, so a migration that was interrupted is simply run again.

// name: one_format
CREATE CONSTRAINT store_format IF NOT EXISTS FOR (f:StoreFormat) REQUIRE f.id IS UNIQUE

// name: memory_id
CREATE CONSTRAINT memory_id IF NOT EXISTS FOR (m:Memory) REQUIRE m._id IS UNIQUE

// name: memory_record_key
CREATE CONSTRAINT memory_record_key IF NOT EXISTS FOR (m:Memory) REQUIRE m._record_key IS UNIQUE

// name: memory_record_handle
CREATE INDEX memory_record_handle IF NOT EXISTS FOR (m:Memory) ON m._record_handle

// name: memory_topic
CREATE INDEX memory_topic IF NOT EXISTS FOR (m:Memory) ON m._topic

// name: memory_space
CREATE INDEX memory_space IF NOT EXISTS FOR (m:Memory) ON (m._space, m._kind)

// name: version_id
CREATE INDEX version_id IF NOT EXISTS FOR (v:Version) ON v._id

// name: name_key
CREATE INDEX name_key IF NOT EXISTS FOR (n:Name) ON (n.key, n.memory)

// name: passage_id
CREATE CONSTRAINT passage_id IF NOT EXISTS FOR (p:Passage) REQUIRE p.id IS UNIQUE

// name: passage_terms
// Terms are made in Python. Tags are opaque tokens: the space, the kind, and whether it has ended.
CREATE FULLTEXT INDEX passage_terms IF NOT EXISTS FOR (p:Passage) ON EACH [p.terms, p.tags]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}

// name: passage_vector
CREATE VECTOR INDEX passage_vector IF NOT EXISTS FOR (p:Passage) ON p.vector WITH [p.space, p.kind, p.since, p.until]
OPTIONS {indexConfig: {
  `vector.dimensions`: 384, `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'scalar'
}}

// name: reference_id
CREATE CONSTRAINT reference_id IF NOT EXISTS FOR (r:Reference) REQUIRE r.id IS UNIQUE

// name: reference_waiting
CREATE INDEX reference_waiting IF NOT EXISTS FOR (r:Reference) ON (r.waiting_in, r.id)

// name: commit_id
CREATE CONSTRAINT commit_id IF NOT EXISTS FOR (c:Commit) REQUIRE c.id IS UNIQUE

// name: audit_time
CREATE INDEX audit_time IF NOT EXISTS FOR (a:Audit) ON (a.tenant, a.at)

// name: receipt_id
CREATE CONSTRAINT receipt_id IF NOT EXISTS FOR (r:Receipt) REQUIRE r.id IS UNIQUE

// name: lock_id
CREATE CONSTRAINT lock_id IF NOT EXISTS FOR (l:Lock) REQUIRE l.id IS UNIQUE

// name: job_id
CREATE CONSTRAINT job_id IF NOT EXISTS FOR (j:QueuedJob) REQUIRE j.id IS UNIQUE

// name: job_due
CREATE INDEX job_due IF NOT EXISTS FOR (j:QueuedJob) ON j.due

// name: key_id
CREATE CONSTRAINT key_id IF NOT EXISTS FOR (k:ApiKey) REQUIRE k.id IS UNIQUE

// name: principal_user
CREATE CONSTRAINT principal_user IF NOT EXISTS FOR (p:Principal) REQUIRE (p.tenant, p.user) IS UNIQUE

// name: principal_id
CREATE INDEX principal_id IF NOT EXISTS FOR (p:Principal) ON p.id

// name: scope_name
CREATE CONSTRAINT scope_name IF NOT EXISTS FOR (s:Scope) REQUIRE (s.tenant, s.name) IS UNIQUE
