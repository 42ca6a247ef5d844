"""Tells a record from the envelope in which an API wraps its records."""

import re
from collections.abc import Iterator
from typing import Any

from graphmem.ingest.formats.collect import ID_KEYS
from graphmem.ingest.formats.flatten import Record

GENERIC = frozenset(("records", "result", "results", "data", "items", "rows", "value", "values"))
_OF_ERRORS = frozenset(("error", "errors", "errorMessages", "status", "message", "description", "code"))
_PAGING = re.compile(
    r"""_?links|_?meta(data)?|paging|pagination|page_?info|schema|names|expand|done|warnings?(messages)?|errors?|facets
    |(next|prev|previous|after|before)([_-]?(page|records|cursor|token|url|link))*|count|total(_?(size|count|pages))?
    |offset|limit|page|per_page|start_?at|max_?results|has_?more|is_?last|end_time|end_of_stream|@odata\..*""",
    re.IGNORECASE | re.VERBOSE,
)


class Drained(list[Any]):
    """Stands for an array that was too long to hold, and whose records have been collected."""


def is_paging(key: str) -> bool:
    return bool(_PAGING.fullmatch(key))


def is_page(value: object) -> bool:
    """It holds arrays of records, paging and nothing else."""
    if not isinstance(value, dict) or not isinstance(next(_contents(value), None), list):
        return False
    return all(map(_is_array, _contents(value)))


def _contents(fields: Record) -> Iterator[object]:
    return (each for key, each in fields.items() if not is_paging(key))


def beside_records(document: object) -> list[str]:
    """The fields of an envelope that are neither records nor paging."""
    if not isinstance(document, dict) or not _is_envelope({k: v for k, v in document.items() if not is_paging(k)}):
        return []
    others = (key for key, each in document.items() if each and not (is_paging(key) or _is_array(each)))
    return [key for key in others if not (isinstance(document[key], dict) and _is_envelope(document[key]))]


def error_in(document: object) -> object:
    """What a failed request left in the file."""
    if not isinstance(document, dict) or not document.keys() <= _OF_ERRORS:
        return None
    return document.get("error") or document.get("errors") or document.get("errorMessages")


def unwrap(value: Any, part: str | None = None) -> Iterator[tuple[str | None, list[Any]]]:
    """The arrays of records in a document, each with its key."""
    if not isinstance(value, dict):
        yield part, value if isinstance(value, list) else [value]
        return
    rest = {key: each for key, each in value.items() if not is_paging(key)}
    objects = {key: each for key, each in rest.items() if isinstance(each, dict) and each}
    if _is_envelope(rest):
        for key, each in rest.items():
            if _is_array(each) or (isinstance(each, dict) and _is_envelope(each)):
                yield from unwrap(each, key)
    elif len(rest) == 1 and objects:
        yield from unwrap(*reversed(objects.popitem()))
    elif len(objects) == len(rest) > 1 and set.intersection(*map(set, objects.values())):  # records under their keys
        yield part, [{"key": key, **each} for key, each in objects.items()]
    elif rest:
        yield part, [value]


def _is_envelope(fields: Record) -> bool:
    """A record may hold arrays too, such as a ticket's comments, but it has an id."""
    arrays = {key for key, each in fields.items() if _is_array(each) and (each or key in GENERIC or len(fields) == 1)}
    if arrays & {"records", "result", "results"} or any(isinstance(each, Drained) for each in fields.values()):
        return True
    if any(key in fields for key in ID_KEYS) or (arrays == {"comments"} and len(fields) > 2):
        return False
    inner = (each for key, each in fields.items() if isinstance(each, dict) and (key in GENERIC or len(fields) == 1))
    return bool(arrays - {"custom_fields"}) or is_page(fields) or any(map(_is_envelope, inner))


def _is_array(value: object) -> bool:
    return isinstance(value, list) and (not value or any(isinstance(each, dict) for each in value))
