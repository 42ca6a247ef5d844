"""graphmem: a permissioned knowledge-graph memory for enterprise agents.

The public surface is the command line, the HTTP API, MCP, and the names in `__all__` of `graphmem.client` and
`graphmem.langgraph`. All other modules are internal.
"""
