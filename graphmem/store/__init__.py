"""The only code that talks to Neo4j: the read gate, the write path, jobs, accounts, audit and migrations."""
