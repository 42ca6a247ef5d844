"""Files in: exports become entities, events and links, and wiki pages become rules and procedures."""
