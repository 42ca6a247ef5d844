"""Turns a nested record into cells of text under dotted headings."""

import json
import math
import re
from datetime import datetime
from decimal import Decimal
from typing import Any

from graphmem.ingest.sheet import DISPLAY

Record = dict[str, Any]
_REFERENCE_KEYS = frozenset(("value", "display_value", "link"))  # ServiceNow's
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can spell half an emoji, which cannot be stored


def flatten(record: Record) -> dict[str, str]:
    cells: dict[str, str] = {}
    _add_fields(cells, "", record)
    return cells


def is_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def text_of(value: object) -> str:
    match value:
        case str():
            text = value.replace("\0", "").strip()
            text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
            return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float():
            return text_of(Decimal(repr(value))).removesuffix(".0") if math.isfinite(value) else ""
        case Decimal() if value.is_finite() and abs(value.adjusted()) < 100:
            return f"{value:f}"
        case datetime():
            return value.isoformat(" ")
        case bytes():
            return text_of(value.decode(errors="backslashreplace"))
        case _:
            return str(value)


def json_of(value: object) -> str:
    """Unlike json.dumps, it keeps the digits of decimals."""
    match value:
        case dict():
            return "{" + ", ".join(f"{json_of(str(key))}: {json_of(each)}" for key, each in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(json_of, value)) + "]"
        case None | int() | float() | Decimal():
            return text_of(value) or "null"
        case _:
            return json.dumps(text_of(value), ensure_ascii=False)


def _add_fields(cells: dict[str, str], prefix: str, fields: Record) -> None:
    for key, value in fields.items():
        heading = prefix + text_of(key)
        while heading in cells:  # as when "a.b" stands beside an "a" that holds a "b"
            heading += " 2"
        if isinstance(value, dict):
            _add_object(cells, heading, value)
        elif isinstance(value, list):
            _add_list(cells, heading, value)
        else:
            cells[heading] = text_of(value)


def _add_object(cells: dict[str, str], heading: str, value: Record) -> None:
    if not value:
        cells[heading] = ""
    elif value.keys() <= _REFERENCE_KEYS and value.keys() & {"display_value", "link"} and value.keys() != {"link"}:
        linked = text_of(value.get("link")).rpartition("/")[2]  # a link ends in its record's id
        _add_fields(cells, "", {heading: value.get("value", linked)})
        if "display_value" in value:
            cells[heading + DISPLAY] = text_of(value["display_value"])
    else:
        _add_fields(cells, f"{heading}.", value)


def _add_list(cells: dict[str, str], heading: str, values: list[Any]) -> None:
    if is_records(values) and all(each.keys() == {"id", "value"} for each in values):
        pairs = [(each["id"], each["value"]) for each in values]
    elif values and all(isinstance(each, tuple) for each in values):  # a Parquet map
        pairs = values
    else:
        nested = any(isinstance(each, dict | list) for each in values)
        cells[heading] = json_of(values) if nested else ", ".join(filter(None, map(text_of, values)))
        return
    for key, value in pairs:
        _add_fields(cells, f"{heading}.", {key: value})
