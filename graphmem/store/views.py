"""Each read query as it runs on a branch, or at `known_at`: see cypher/views.cypher."""

import re
from functools import cache

from graphmem.shipped import CYPHER
from graphmem.store.queries import READ, parse


def _phrases() -> list[tuple[re.Pattern[str], str]]:
    """What each replaces, and with what."""
    named: dict[str, str] = {}
    phrases = []
    for name, body in parse(CYPHER / "views.cypher").items():
        text = "\n".join(line for line in body.splitlines()[1:] if not line.startswith("//"))
        named[name] = re.sub(r"\b([A-Z]+)\((\\1|\w+)\)", lambda use: named[use[1]].replace(r"\1", use[2]), text)
        if replaced := re.search(r"^// replaces: (.+)", body, re.MULTILINE):
            phrases.append((re.compile(replaced[1]), named[name]))
    return phrases


_PHRASES = _phrases()
_ANY = re.compile("|".join(f"(?:{pattern.pattern})" for pattern, _ in _PHRASES))


@cache
def viewed(name: str) -> str:
    """In one pass, so that no phrase is rewritten in its turn."""

    def rephrased(found: re.Match[str]) -> str:
        matches = ((pattern.match(found.string, found.start()), phrase) for pattern, phrase in _PHRASES)
        return next(match.expand(phrase) for match, phrase in matches if match)

    return _ANY.sub(rephrased, re.sub(r"^//.*\n", "", READ[name], flags=re.MULTILINE))
