// For Neo4j Enterprise, on which it is UNTESTED: check it with a trial login before you rely on it.
// Run it on the system database, then: GRANT ROLE `$role` TO the analyst's login.
// It lists the scopes that the key reads today, so make it again when they change.
CREATE OR REPLACE ROLE `$role`;
GRANT ACCESS ON DATABASE `$database` TO `$role`;
GRANT MATCH {*} ON GRAPH `$database` FOR (n:Memory) WHERE n._space IN [$spaces] TO `$role`;
GRANT MATCH {*} ON GRAPH `$database` FOR ()-[r]-() WHERE r._space IN [$spaces] TO `$role`;
DENY WRITE ON GRAPH `$database` TO `$role`;
DENY LOAD ON ALL DATA TO `$role`;
