// Format 2: what repeated imports, and reverting them, look up.

// name: record_keys_may_repeat
// A record that an importer cannot read must not stop it from making its own. Imports of one source take turns instead.
DROP CONSTRAINT memory_record_key IF EXISTS

// name: memory_record_key
CREATE INDEX memory_record IF NOT EXISTS FOR (m:Memory) ON m._record_key

// name: reference_ids_may_repeat
DROP CONSTRAINT reference_id IF EXISTS

// name: reference_id
CREATE INDEX reference_by_id IF NOT EXISTS FOR (r:Reference) ON r.id

// name: past_reference_commit
CREATE INDEX past_reference_commit IF NOT EXISTS FOR (r:PastReference) ON r.ended_by

// name: audit_commit
CREATE INDEX audit_commit IF NOT EXISTS FOR (a:Audit) ON a.commit

// name: commit_fingerprint
CREATE INDEX commit_fingerprint IF NOT EXISTS FOR (c:Commit) ON c.fingerprint

// name: inferred_profile_source
CREATE INDEX inferred_profile_source IF NOT EXISTS FOR (p:InferredProfile) ON p.source

// name: type_records
// Format 1 had these types of record, and CIs of any class. An entity with no origin only stands in for a name.
MATCH (m:Memory)
WHERE m._record_key IS NOT NULL AND m._origin IS NOT NULL AND m._record_type IS NULL
SET m._record_type = CASE WHEN m._record_handle IS NULL THEN m._type ELSE 'ci' END,
    m._keyless = CASE WHEN m._record_handle IS NOT NULL AND m.sys_id IS NULL THEN true END

// name: drop_resolved_references
// The link says all that they did. A row that is itself a link owns its reference, which stays.
MATCH (r:Reference)
WHERE NOT r.waiting AND r.id <> r.owner
DELETE r

// name: type_relationships
MATCH (r:Reference)
WHERE r.id = r.owner AND r.record IS NULL
SET r.record = 'ci_relationship', r.to = 'ci'

// name: file_references_by_owner
// A reference's id now begins with its owner's key, which saves an index.
MATCH (r:Reference)
WHERE NOT r.id STARTS WITH r.owner
SET r.id = r.owner + '-' + r.id

// name: job_kind
CREATE INDEX job_kind IF NOT EXISTS FOR (j:QueuedJob) ON (j.kind, j.due)

// name: upload_id
CREATE CONSTRAINT upload_id IF NOT EXISTS FOR (u:Upload) REQUIRE u.id IS UNIQUE

// name: upload_submitter
CREATE INDEX upload_submitter IF NOT EXISTS FOR (u:Upload) ON u.submitter

// name: upload_sweep
CREATE INDEX upload_sweep IF NOT EXISTS FOR (u:Upload) ON u.sweep_at

// name: upload_chunk
CREATE CONSTRAINT upload_chunk IF NOT EXISTS FOR (c:UploadChunk) REQUIRE (c.upload, c.blob, c.number) IS UNIQUE
