"""Random ids, and digests for things that must be found again."""

import hashlib
import json
import secrets


def new_id() -> str:
    return secrets.token_hex(12)


def digest(*parts: object) -> str:
    """An opaque token of the parts. Stored keys are made of these, so the recipe is part of the store's format."""
    return hashlib.blake2b(json.dumps(parts, default=str).encode(), digest_size=16).hexdigest()
