"""One spelling for each number, so that 80万, 八十万, 800k and 800,000 are one value, and 800万 is another."""

import re
from decimal import Decimal

_DIGITS = {each: place for place, each in enumerate("零一二三四五六七八九")} | {"两": 2}
_PLACES = {"十": 10, "百": 100, "千": 1000}
_SCALES = {"k": 10**3, "m": 10**6, "万": 10**4, "亿": 10**8}
_ENGLISH = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_WORDS = {word: place for place, word in enumerate(_ENGLISH)} | {
    "fifteen": 15,
    "twenty": 20,
    "thirty": 30,
    "sixty": 60,
    "ninety": 90,
}
_NUMBER = re.compile(
    rf"(\d+(?:,\d{{3}})*(?:\.\d+)?|[零一二两三四五六七八九十百千]+|\b(?:{'|'.join(_WORDS)})\b) ?([万亿]|[km](?![a-z]))?"
)


def in_digits(text: str) -> str:
    """The text must be in lower case."""
    return _NUMBER.sub(lambda found: f"{(_number(found[1]) * _SCALES.get(found[2], 1)).normalize():f}", text)


def numbers_in(text: str) -> set[str]:
    """Without "one", which is mostly no number."""
    return set(re.findall(r"\d+(?:\.\d+)?", in_digits(text.lower()))) - {"1"}


def _number(written: str) -> Decimal:
    if written[0].isdecimal():
        return Decimal(written.replace(",", ""))
    if written in _WORDS:
        return Decimal(_WORDS[written])
    total = digits = 0
    for each in written:
        if each in _PLACES:
            total, digits = total + (digits or 1) * _PLACES[each], 0
        else:
            digits = digits * 10 + _DIGITS[each]
    if len(written) > 2 and written[-2] in "百千":  # 三百五 is 350
        digits *= _PLACES[written[-2]] // 10
    return Decimal(total + digits)
