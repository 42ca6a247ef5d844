"""The text of a workbook's cell: what it shows, without the rounding or the local spelling."""

import re
from datetime import datetime, time, timedelta
from functools import lru_cache
from typing import Any

from graphmem.ingest.formats.flatten import text_of

_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")  # how a workbook spells a control character
_LITERALS = re.compile(r'"[^"]*"|\\.|_.|\[[^]]*\]')


def shown(cell: Any) -> str:
    match value := cell.value:
        case str():
            return text_of(_CONTROL.sub(lambda found: chr(int(found[1], 16)), value) if "_x00" in value else value)
        case bool() | None:
            return text_of(value)
        case int() | float():
            return _number(value, cell.number_format)
        case datetime():
            value = (value + timedelta(milliseconds=500)).replace(microsecond=0) if value.year < 9999 else value
            whole_day = value.time() == time() and "h" not in _symbols(cell.number_format)
            return text_of(value.date() if whole_day else value)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case _:
            return text_of(getattr(value, "text", value))  # an array formula has its own class


def _number(value: float, number_format: str) -> str:
    if "%" in _symbols(number_format):
        return f"{_digits(value * 100)}%"
    digits = _digits(value)
    if digits.isdigit() and (pattern := _zero_pattern(number_format)):
        padded = digits.zfill(pattern.count("0"))
        surplus = len(padded) - pattern.count("0")
        return pattern.replace("0", "{}").format(padded[: surplus + 1], *padded[surplus + 1 :])
    return digits


def _digits(value: float) -> str:
    """Excel keeps 15 digits; the rest is the noise of binary fractions."""
    return str(value) if isinstance(value, int) else text_of(float(f"{value:.15g}"))


@lru_cache(maxsize=256)
def _symbols(number_format: str) -> str:
    return _LITERALS.sub("", number_format).lower()


@lru_cache(maxsize=256)
def _zero_pattern(number_format: str) -> str | None:
    """A format that spells an id or a postcode, such as 00000 or 000\\-0000."""
    pattern = re.sub(r'["\\]', "", number_format.partition(";")[0])
    is_pattern = re.fullmatch(r"[A-Za-z-]*0[0 -]*0", pattern)
    return pattern if is_pattern else None
