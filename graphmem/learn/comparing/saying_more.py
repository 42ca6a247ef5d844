"""Whether an earlier statement holds a second fact, which would be retired with the first."""

import re

from graphmem.learn.comparing.gist import NAME
from graphmem.learn.comparing.pair import Pair
from graphmem.learn.values import Family, Value

_SENTENCE = re.compile(r"(?:[^.!;。！；]|[.!;](?! |$))+")
_QUANTITIES = ("money", "amount", "percentage")


def says_more(pair: Pair) -> bool:
    return _in_another_sentence(pair) or _in_another_clause(pair)


def _in_another_sentence(pair: Pair) -> bool:
    """One that has words of its own, and not the value that gives way."""
    old = pair.old
    at_issue = [former.start for _, former in pair.rivals] or [each.phrase.start for each in old.shared]
    at_issue += [pair.earlier.text.lower().find(each.lower()) for each in pair.later.former]
    for sentence in _SENTENCE.finditer(pair.earlier.text):
        within = range(*sentence.span())
        if any(each in within for each in at_issue) or sentence[0].lstrip().startswith(("(", "（")):
            continue
        own, shared = (sum(each.phrase.start in within for each in words) for words in (old.own, old.shared))
        if own > shared + 1:
            return True
    return False


def _in_another_clause(pair: Pair) -> bool:
    if not pair.rivals or pair.later.former:
        return False
    former, here = pair.rivals[0][1], pair.at_the_value[1].gist.values
    others = [each for each in pair.old.own_values if each not in here and each.sort != NAME]
    return any(x.sort == former.sort or x.family is Family.ATTRIBUTE or _of_something_else(pair, x) for x in others)


def _of_something_else(pair: Pair, value: Value) -> bool:
    """The turnover of "the fee is 2%, and turnover is $6m"."""
    return value.sort in _QUANTITIES and any(each in pair.old.own for each in pair.old.naming(value))
