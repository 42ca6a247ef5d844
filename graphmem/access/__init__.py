"""Keys, users' grants, and the callers that they make."""
