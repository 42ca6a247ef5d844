"""Loads cues.yaml."""

import re
from pathlib import Path

import yaml

_CUES = {
    name: re.compile("|".join(f"(?:{each})" for each in patterns), re.IGNORECASE)
    for name, patterns in yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8")).items()
}


def cue(name: str) -> re.Pattern[str]:
    return _CUES[name]


def says(name: str, text: str) -> str | None:
    """The first words of the text that give this cue."""
    found = _CUES[name].search(text.replace("’", "'"))
    return found[0].strip() if found else None
