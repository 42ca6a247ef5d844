"""Tells an order from a story, a sentence at a time. The words are in grammar.yaml."""

import re
from pathlib import Path

import yaml

_DATA = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


def _any_of(name: str, frame: str = "{}") -> re.Pattern[str]:
    return re.compile(frame.format("|".join(_DATA[name].splitlines())), re.IGNORECASE)


BAD_MARK = "❌"
FORBIDDING = _any_of("forbidding")
DISOWNING = _any_of("disowning")
STEP_HEADING = _any_of("step_headings")
SYMPTOM_HEADING = _any_of("symptom_headings")
SEQUENCE = _any_of("sequences")
RULE_SET = _any_of("rule_sets")

_VERBS = frozenset(_DATA["verbs"].split())
_ALSO_NOUNS = frozenset(_DATA["also_nouns"].split())
_PREAMBLE = _any_of("preambles", r"^(?:(?:{}),? )+")
_CONDITION = _any_of("conditions", r"(?:{})\b")
_ASIDE = _any_of("asides")
_OBLIGATION = _any_of("obligations")
_ADVICE = _any_of("advice")
_EXPECTATION = _any_of("expectations")
_NARRATIVE = _any_of("narrative")
_LEANING = _any_of("leaning")
_CHINESE_ORDER = _any_of(
    "chinese_preambles",
    r"(?:[^，。]{{1,25}}[时后前][，,]?|(?:如果?|若)[^，。]{{1,30}}[，,])?"
    r"(?:请(?![求假])|(?:{})*(?:[在向用从对按][^，。]{{1,20}}?|[将把][^，。]{{1,20}}?)?"
    rf"(?:{'|'.join(_DATA['chinese_verbs'].split())})(?![了过的者量率人员时]))",
)
_CHINESE_STATEMENT = re.compile(r"^[^，]*(?:(?<![但于])是(?!否)|位于|包括|分为|会|了[。，]?$|如下)")
_SENTENCE = re.compile(
    r"(?:`[^`]*`|\b(?:e\.g|i\.e|vs|[ap]\.m|approx|Mrs?|Ms|Dr|No(?=\. \d))\.|.)+?"
    r"(?:[.!?][\"”’)]*(?=\s+[^a-z\s]|$)|[。！？][”）]?|$)"
)
_NOT_ITS_OWN_WORDS = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|「[^」]*」|https?://[^\s)]+")
_MARKER = re.compile(r"^(?:[^\w`\"“(]+|第\w{1,4}条\s*|\d+(?:\.\d+)+\.? )+")
_LABEL = re.compile(r"^[\w' /-]{1,30}(?:: | [-–—] |：)")
_EMPHATIC = re.compile(
    r"(?:never|always|do not|don['’]t|under no circumstances)(?: ever)?,? (?!\w+(?<!e)ed\b|\w{2,}ing\b)\w"
)
_HABIT = re.compile(r"\bwe (?:never|always) (?!(?:get|have|find|try|seem|look|talk|run into|go)\b)(\w+)")
_FINITE = re.compile(r"is|are|was|were|has|had|will|would|can|cannot|could|may|might|does|did|must|should|\w+n['’]t")
_OPENS_AN_OBJECT = re.compile(
    r"the|an?|all|any|every|each|your|our|their|its|it|them|this|that|these|those|both|only|some|up|out|down|off|back"
    r"|sure|if|whether|what|which|how|when|where|who|yourself|everyone|someone|into|over|code"
)
_SUBORDINATE = re.compile(
    r"(?:\b(?:that|which|who|what|how|why|whether|where)(?: (?:you|we|i|they|it))? $)"
    r"|(?:^|, )(?:if|when|whether|because) [^,]*$|是否$|是不是$|(?:如果|若|一旦)[^，,]*$"
)


def sentences(text: str) -> list[str]:
    return [found for each in _SENTENCE.findall(text) if (found := each.strip())]


def thoughts(text: str) -> list[list[str]]:
    """Sentences, in groups that can be understood apart."""
    groups: list[list[str]] = []
    for sentence in sentences(text):
        if groups and _LEANING.search(_plain(sentence)):
            groups[-1].append(sentence)
        else:
            groups.append([sentence])
    return groups


def is_rule(sentence: str) -> bool:
    return is_binding(sentence) or is_advice(sentence) or is_imperative(sentence)


def is_binding(sentence: str) -> bool:
    """It says must, never or always."""
    text = _plain(sentence)
    habit = _HABIT.search(text)
    emphatic = any(_EMPHATIC.match(clause) and not _ASIDE.match(clause) for clause in _clauses(text))
    return _asserts(text) and (emphatic or _says(_OBLIGATION, text) or bool(habit and habit[1] in _VERBS))


def is_advice(sentence: str) -> bool:
    text = _plain(sentence)
    return _asserts(text) and _says(_ADVICE, _EXPECTATION.sub("", text))


def is_imperative(sentence: str) -> bool:
    text = _plain(sentence)
    return _asserts(text) and any(_commands(clause) and not _ASIDE.match(clause) for clause in _clauses(text))


def is_prohibition(sentence: str) -> bool:
    return is_rule(sentence) and bool(FORBIDDING.search(_plain(sentence)))


def is_label(text: str) -> bool:
    """A few words that head something."""
    return 0 < len(text.encode()) <= 60 and text[-1] not in ".。!！;；"


def is_marked_bad(text: str) -> bool:
    return bool(
        re.match(r"[❌✗✘✖🚫⛔👎]|:x:|\(x\)|(?:bad|wrong|incorrect|myth|错误|反例|误区)\w{0,2} ?[:：]", text, re.I)
    )


def _plain(sentence: str) -> str:
    """In lower case, and without code, quotations and numbering."""
    text = _NOT_ITS_OWN_WORDS.sub("code", _MARKER.sub("", sentence))
    return re.sub(r" ?\([^()]*\)", "", text).lower()


def _asserts(text: str) -> bool:
    return not text.endswith(("?", "？")) and not _NARRATIVE.search(text)


def _says(modal: re.Pattern[str], text: str) -> bool:
    return any(not _SUBORDINATE.search(text[: found.start()]) for found in modal.finditer(text))


def _clauses(text: str) -> list[str]:
    """Where an instruction may begin: at the start, or after a label, a condition or a semicolon."""
    parts = [_PREAMBLE.sub("", part) for whole in {text, _LABEL.sub("", text)} for part in whole.split("; ")]
    later = [part[comma.end() :] for part in parts if _CONDITION.match(part) for comma in re.finditer(", ", part)]
    return [*parts, *(_PREAMBLE.sub("", clause) for clause in later if not re.match("and|or|but", clause))]


def _commands(clause: str) -> bool:
    if _CHINESE_ORDER.match(clause):
        return not _CHINESE_STATEMENT.match(clause)
    verb, *rest = re.findall(r"[\w'’-]+|[:,]", clause) or [""]
    if verb.removeprefix("re-") not in _VERBS or not rest or rest[0] in (":", "of", "i", "you", "we", "not", "never"):
        return False
    return bool(_OPENS_AN_OBJECT.fullmatch(rest[0])) or not _has_a_later_verb(verb, rest)


def _has_a_later_verb(first: str, rest: list[str]) -> bool:
    """Then its first word is a noun, as in "Use cases are listed below" and "Build jobs run at night"."""
    for place, word in enumerate(rest):
        if _FINITE.fullmatch(word):
            return True
        if _OPENS_AN_OBJECT.fullmatch(word) or re.fullmatch(
            r"[:,]|and|or|to|before|after|until|unless|while|as|so", word
        ):
            return False
        agrees = place and (word in _VERBS if rest[place - 1].endswith("s") else word[:-1] in _VERBS - _ALSO_NOUNS)
        if first in _ALSO_NOUNS and place < 3 and (agrees or word in ("happen", "happens", "lives", "live", "vary")):
            return True
    return first in _ALSO_NOUNS and len(rest) < 2
