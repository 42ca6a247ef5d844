"""Loads the profiles in importers/."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from graphmem.ingest.profile import Profile, squash
from graphmem.model.errors import Invalid
from graphmem.shipped import IMPORTERS


@cache
def profiles() -> dict[str, Profile]:
    files = {f"{path.parent.name}/{path.stem}": path for path in sorted(IMPORTERS.glob("*/[!_]*.yaml"))}
    return {title: Profile(title=title, **_settings(path)) for title, path in files.items()}


def profile_named(title: str) -> Profile:
    for profile in profiles().values():
        if squash(title) in (squash(profile.title), squash(profile.record)):
            return profile
    raise Invalid(f"There is no profile {title}: choose from {', '.join(profiles())}.")


def _settings(path: Path) -> dict[str, Any]:
    """Lists and maps add to those of the file that it extends."""
    own = yaml.safe_load(path.read_text(encoding="utf-8"))
    merged = _settings(path.parent / own.pop("extends")) if "extends" in own else {}
    for name, value in own.items():
        if name in merged and isinstance(value, dict | list):
            value = merged[name] | value if isinstance(value, dict) else merged[name] + value
        merged[name] = value
    return merged
