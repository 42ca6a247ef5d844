// Format 4: history, branches, review, forgetting, erasure and a sealed audit trail.

// name: policy_tenant
CREATE CONSTRAINT policy_tenant IF NOT EXISTS FOR (p:TenantPolicy) REQUIRE p.tenant IS UNIQUE

// name: date_passages
// What is searched at `known_at`. Passages of the versions before this format come from `graphmem reindex`.
MATCH (p:Passage) WHERE p.stored IS NULL
MATCH (m:Memory {_id: p.memory})
WITH p, coalesce(m._revised_at, m._recorded_at) AS stored
CALL (p, stored) {
  SET p.stored = stored.epochSeconds * 1000000 + stored.microsecond, p.replaced = toInteger(2^62)
} IN TRANSACTIONS OF 5000 ROWS

// name: drop_undated_vectors
DROP INDEX passage_vector IF EXISTS

// name: passage_vector
CREATE VECTOR INDEX vectors_a IF NOT EXISTS FOR (p:Passage) ON p.vector
WITH [p.space, p.kind, p.since, p.until, p.stored, p.replaced]
OPTIONS {indexConfig: {
  `vector.dimensions`: 384, `vector.similarity_function`: 'cosine', `vector.quantization.type`: 'scalar'
}}

// name: name_memory
CREATE INDEX name_memory IF NOT EXISTS FOR (n:Name) ON n.memory

// name: version_topic
CREATE INDEX version_topic IF NOT EXISTS FOR (v:Version) ON v._topic

// name: version_pinned
CREATE INDEX version_pinned IF NOT EXISTS FOR (v:Version) ON v._pinned

// name: version_branch
CREATE INDEX version_branch IF NOT EXISTS FOR (v:Version) ON v._branch

// name: branch_id
CREATE CONSTRAINT branch_id IF NOT EXISTS FOR (b:GraphBranch) REQUIRE b.id IS UNIQUE

// name: branch_name
CREATE INDEX branch_name IF NOT EXISTS FOR (b:GraphBranch) ON (b.tenant, b.name)

// name: commit_time
CREATE INDEX commit_time IF NOT EXISTS FOR (c:Commit) ON (c.tenant, c.at)

// name: commit_branch
CREATE INDEX commit_branch IF NOT EXISTS FOR (c:Commit) ON c.branch

// name: commit_merged
CREATE INDEX commit_merged IF NOT EXISTS FOR (c:Commit) ON c.merged

// name: branch_request
CREATE INDEX branch_request IF NOT EXISTS FOR (b:GraphBranch) ON b.request

// name: branch_matter
CREATE INDEX branch_matter IF NOT EXISTS FOR (b:GraphBranch) ON (b.tenant, b.matter)

// name: memory_awaits
CREATE INDEX memory_awaits IF NOT EXISTS FOR (m:Memory) ON m._awaits

// name: queue_memories
MATCH (m:Memory) WHERE m._status = 'pending' OR (m._status = 'active' AND m._contested)
SET m._awaits = m._space

// name: size_memories
// Until it next changes, a memory counts with its text and steps.
MATCH (m:Memory)
WHERE m._scope STARTS WITH 'agent:' AND m._size IS NULL AND m._status IN ['active', 'probation']
  AND m._kind <> 'turn' AND coalesce(m._type, '') <> 'task_plan'
SET m._size = reduce(sum = size(m._text), step IN coalesce(m._steps, []) | sum + size(step))

// name: audit_id
CREATE INDEX audit_id IF NOT EXISTS FOR (a:Audit) ON a.id

// name: usage_memory
CREATE CONSTRAINT usage_memory IF NOT EXISTS FOR (u:MemoryUsage) REQUIRE u.memory IS UNIQUE

// name: agent_usage
CREATE CONSTRAINT agent_usage IF NOT EXISTS FOR (u:AgentUsage) REQUIRE (u.tenant, u.agent, u.day) IS UNIQUE

// name: pack_id
CREATE CONSTRAINT pack_id IF NOT EXISTS FOR (p:TaskPack) REQUIRE p.id IS UNIQUE

// name: pack_time
CREATE INDEX pack_time IF NOT EXISTS FOR (p:TaskPack) ON (p.tenant, p.created_at)

// name: pack_due
CREATE INDEX pack_due IF NOT EXISTS FOR (p:TaskPack) ON p.due

// name: erased_key
CREATE CONSTRAINT erased_key IF NOT EXISTS FOR (k:ErasedKey) REQUIRE (k.tenant, k.hash) IS UNIQUE

// name: erasure_key
CREATE CONSTRAINT erasure_key IF NOT EXISTS FOR (k:ErasureKey) REQUIRE k.tenant IS UNIQUE

// name: audit_seal
CREATE INDEX audit_seal IF NOT EXISTS FOR (a:Audit) ON (a.tenant, a._seal)

// name: seal_number
CREATE CONSTRAINT seal_number IF NOT EXISTS FOR (s:AuditSeal) REQUIRE (s.tenant, s.number) IS UNIQUE

// name: audit_head
CREATE CONSTRAINT audit_head IF NOT EXISTS FOR (h:AuditHead) REQUIRE h.tenant IS UNIQUE

// name: trace_recall
CREATE INDEX trace_recall IF NOT EXISTS FOR (t:RecallTrace) ON t.recall

// name: trace_until
CREATE INDEX trace_until IF NOT EXISTS FOR (t:RecallTrace) ON t.until

// name: audit_recall
CREATE INDEX audit_recall IF NOT EXISTS FOR (a:Audit) ON a.recall

// name: newest_about
// This and those below let read/hubs.cypher seek a hub's newest links.
CREATE INDEX newest_about IF NOT EXISTS FOR ()-[r:ABOUT]-() ON (r._end, r._since, r._start)

// name: newest_affects
CREATE INDEX newest_affects IF NOT EXISTS FOR ()-[r:AFFECTS]-() ON (r._end, r._since, r._start)

// name: newest_assigned_to
CREATE INDEX newest_assigned_to IF NOT EXISTS FOR ()-[r:ASSIGNED_TO]-() ON (r._end, r._since, r._start)

// name: newest_reported_by
CREATE INDEX newest_reported_by IF NOT EXISTS FOR ()-[r:REPORTED_BY]-() ON (r._end, r._since, r._start)

// name: newest_owned_by
CREATE INDEX newest_owned_by IF NOT EXISTS FOR ()-[r:OWNED_BY]-() ON (r._end, r._since, r._start)

// name: newest_works_at
CREATE INDEX newest_works_at IF NOT EXISTS FOR ()-[r:WORKS_AT]-() ON (r._end, r._since, r._start)

// name: newest_member_of
CREATE INDEX newest_member_of IF NOT EXISTS FOR ()-[r:MEMBER_OF]-() ON (r._end, r._since, r._start)

// name: newest_deal_with
CREATE INDEX newest_deal_with IF NOT EXISTS FOR ()-[r:DEAL_WITH]-() ON (r._end, r._since, r._start)

// name: newest_depends_on
CREATE INDEX newest_depends_on IF NOT EXISTS FOR ()-[r:DEPENDS_ON]-() ON (r._end, r._since, r._start)

// name: newest_runs_on
CREATE INDEX newest_runs_on IF NOT EXISTS FOR ()-[r:RUNS_ON]-() ON (r._end, r._since, r._start)

// name: newest_part_of
CREATE INDEX newest_part_of IF NOT EXISTS FOR ()-[r:PART_OF]-() ON (r._end, r._since, r._start)

// name: newest_located_at
CREATE INDEX newest_located_at IF NOT EXISTS FOR ()-[r:LOCATED_AT]-() ON (r._end, r._since, r._start)
