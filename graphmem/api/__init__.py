"""The HTTP API: thin routes onto memory/, recall/ and access/."""
