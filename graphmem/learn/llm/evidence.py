"""Finds a quote in its turn."""

import re
import unicodedata
from itertools import pairwise

_SENTENCE_END = re.compile(
    r"(?:(?<!\b\d)(?<!\b[A-Z])(?<!\b[DM][rs])(?<!\b(?:Mrs|e\.g|i\.e|Inc|Ltd))\.|(?<=[a-z] \d)\.|[!?])\s+(?![a-z]\w*\.)"
    r"|[。！？]\s*|\n\s*"
)
# These go with the sentence before them.
_CONTINUES = re.compile(
    r"(?:but|except|unless|only|however|otherwise|not|until|(?:actually|sorry|no|wait),|just kidding)(?!\w)"
    r"|但|不过|除非|除了|否则|只是|仅限|前提|不对|说错|[-*•] |\d{1,2}[.)、）]",
    re.IGNORECASE,
)
_MARKS = "\"'“”‘’「」.,;:!?。，；：！？、…"


def located(quote: str, text: str) -> tuple[int, int] | None:
    """Case, width, spacing and the style of quotation marks may differ. It may not begin or end within a word."""
    kept = [(folded, place) for place, char in enumerate(text) for folded in _folded(char)]
    if not (wanted := "".join(map(_folded, quote.strip(_MARKS + " \n")))):
        return None
    for match in re.finditer(re.escape(wanted), "".join(char for char, _ in kept)):
        start, end = kept[match.start()][1], kept[match.end() - 1][1] + 1
        if not _within_a_word(text, start) and not _within_a_word(text, end):
            return start, end
    return None


def passage(text: str, start: int, end: int) -> str:
    """The whole sentences around a span, since "use npm" can be quoted from "never use npm"."""
    ends = [each.end() for each in _SENTENCE_END.finditer(text)]
    cuts = [cut for cut in ends if not _CONTINUES.match(text, cut) and not text[:cut].rstrip().endswith((":", "："))]
    return "".join(text[a:b] for a, b in pairwise([0, *cuts, len(text)]) if a < end and start < b).strip()


def _folded(char: str) -> str:
    if char in "\"'“”‘’":
        return "'"
    return "" if char.isspace() else unicodedata.normalize("NFKC", char).casefold()


def _within_a_word(text: str, cut: int) -> bool:
    return cut > 0 and bool(re.fullmatch(r"[A-Za-z]{2}|\d\d", text[cut - 1 : cut + 1]))
