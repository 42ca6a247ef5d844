"""Tables and colour, for a terminal. Stored text is never read as markup."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_OF_LINES = {
    r"(?m)^\s*\+ .*": "green",
    r"(?m)^\s*~ .*": "yellow",
    r"(?m)^\s*- (link|[0-9a-f]{24}) .*|^\s*rejected: .*|\bCONFLICT\b|\bNOT intact\b": "red",
    r"(?m)^## .*|^\S.* \([^()]+\): [\d,]+ rows?\b": "bold",
    r"(?m)^</?memory\b.*| \[\d+\]$": "dim",
    r"\b[0-9a-f]{24}(-[0-9a-f]{12})?\b|https?://\S+": "cyan",
}
_OF_CELLS = {
    r"^(ok|active|done|open)$": "green",
    r"^(warning|pending|expired|held)$": "yellow",
    r"^(failed|revoked|abandoned)$|^refused\b": "red",
    r"^[0-9a-f]{12,32}$": "cyan",
}


def print_lines(text: str) -> None:
    Console().print(_coloured(text, _OF_LINES), soft_wrap=True)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    filled = [place for place in range(len(headings)) if any(row[place] for row in rows)]
    for place in filled:
        is_number = all(row[place].replace(",", "").isdigit() or not row[place] for row in rows)
        whole = headings[place] in ("Id", "Commit")  # it is there to be copied
        table.add_column(headings[place], justify="right" if is_number else "left", no_wrap=whole, overflow="fold")
    for row in rows:
        table.add_row(*(_coloured(row[place], _OF_CELLS) for place in filled))
    Console().print(table)


def _coloured(text: str, styles: dict[str, str]) -> Text:
    shown = Text(text)
    for pattern, style in styles.items():
        shown.highlight_regex(pattern, style)
    return shown
