"""The word lists of matching, kept as data in lexicon.yaml."""

from pathlib import Path

import yaml

_LISTS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


def listed(name: str) -> frozenset[str]:
    return frozenset(_LISTS[name].split())


def groups(name: str) -> list[list[str]]:
    return [group.split() for group in _LISTS[name].split(",")]


def spellings(name: str) -> dict[str, str]:
    """By each spelling in a group, the group's first."""
    return {word: group[0] for group in groups(name) for word in group}
