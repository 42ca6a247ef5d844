"""graphmem: a permissioned knowledge-graph memory for enterprise agents.

The public surface is the command line and the HTTP API. The modules of this package are internal.
"""
