"""What the layout of a turn shows: code, quotations, lists and steps."""

import re
from dataclasses import dataclass, field

from graphmem.learn.cues import cue, says
from graphmem.learn.cutting.clauses import EDGES, is_a_condition

_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_ITEM = re.compile(
    r"\s*(?:(?:step )?\(?\d{1,2}(?:[.):、）](?!\d)|(?<=^[1-9]) )"
    r"|[-*•] |第[一二三四五六七八九十\d]+步[:：，]?)\s*",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?:^|(?<=[\s:：，,;；。]))\(?(\d{1,2})(?:[)）、]|\.(?=\s|[^\x00-\x7f]))\s*")
_STEP_END = re.compile(
    r"[,;.]?\s+(?:and )?(?:then|after that|afterwards|finally|lastly),?\s+"
    r"|[;；。→]|->|[，, ]?(?:然后|接着|最后)|[，, ]再|[,，]\s*(?!\d{3})",
    re.IGNORECASE,
)


def own_and_quoted(text: str) -> tuple[str, str]:
    """The speaker's own words, and those that they bring in. Code is neither."""
    lines = _CODE.sub("\n", text).splitlines()
    own = "\n".join(line for line in lines if not line.lstrip().startswith(">"))
    quoted = "\n".join(line for line in lines if line.lstrip().startswith(">"))
    if not (found := cue("quoting").search(own)):
        return own, quoted
    start = max((each.end() for each in re.finditer(r"\n|[.!?] |[。！？]", own[: found.start()])), default=0)
    return own[:start], f"{own[start:]}\n{quoted}".strip()


@dataclass
class Block:
    """A line, with the items of the list that it introduces."""

    lead: str
    items: list[str] = field(default_factory=list)
    numbered: bool = False


def blocks(text: str) -> list[Block]:
    found: list[Block] = []
    lines = list(filter(None, map(str.strip, text.splitlines())))
    for line in lines:
        if inline := _inline_list(line):
            found.append(inline)
        elif len(lines) > 1 and (item := _ITEM.match(line)):
            found = found or [Block("")]
            found[-1].items.append(line[item.end() :])
            found[-1].numbered = item[0].strip() not in "-*•"
        else:
            found.append(Block(line))
    return found


def _inline_list(line: str) -> Block | None:
    numbers = [int(each[1]) for each in _NUMBERED.finditer(line)]
    if len(numbers) < 2 or numbers != list(range(1, len(numbers) + 1)):
        return None
    lead, *items = (part.strip(EDGES) for part in _NUMBERED.split(line)[::2])
    return Block(lead, items, numbered=True)


def steps_of(text: str) -> tuple[str, ...]:
    """The steps of a procedure that is told in prose, without the words that introduce it."""
    told = re.split(r"[:：](?!\d|//)", text, maxsplit=1)[-1]
    steps = [step.strip(EDGES + ".。") for step in _STEP_END.split(told)]
    if told == text and len(steps) > 1 and (is_a_condition(steps[0]) or says("how_to", steps[0] + ",")):
        steps = steps if re.search(r"\b(first|(fix|trick|drill|procedure) is|by)\b|先", steps[0]) else steps[1:]
    return tuple(filter(None, steps))
