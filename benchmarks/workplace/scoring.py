"""Holds what was learned and recalled against a set's labels."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from benchmarks.workplace.company import Company
from benchmarks.workplace.labels import Conversation, FollowUp, Half, Keep, Turn

_DAY = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
_WRITTEN_DATE = re.compile(rf"{_DAY.pattern}|\d{{4}}年(\d\d?月)?")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*[万亿kKmM%]?")


@dataclass
class Score:
    out_of: Counter[str] = field(default_factory=Counter)
    faults: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def check(self, measure: str, right: object, case: str) -> None:
        self.out_of[measure] += 1
        if not right:
            self.faults[measure].append(case)


@dataclass
class Scorer:
    company: Company
    half: Half
    score: Score
    _memories: dict[str, Any] = field(default_factory=dict)
    _labelled: dict[str, set[str]] = field(default_factory=dict)  # by label, the memories of its turn that match it

    def run(self) -> None:
        posted = [(each, self.company.post(each, wait=True)["turns"]) for each in self.half.conversations]
        for conversation, receipts in posted:
            for turn, receipt in zip(conversation.turns, receipts, strict=True):
                self._turn(conversation, turn, receipt["decisions"])
        self._supersessions()
        for follow_up in self.half.follow_ups:
            self._follow_up(follow_up)

    def _memory(self, user: str, id_: str) -> Any:
        if id_ not in self._memories:
            self._memories[id_] = self.company.call(user, "GET", f"/v1/memories/{id_}")
        return self._memories[id_]

    def _turn(self, conversation: Conversation, turn: Turn, decisions: list[Any]) -> None:
        made = [(each, self._memory(conversation.user, each["memory"])) for each in decisions if each["memory"]]
        told = "; ".join(f"{each['verdict']} [{each['text']}] {each['reason']}" for each in decisions)
        for label in turn.keep:
            holding = {memory["id"] for _, memory in made if _holds(_words(memory), label.must)}
            partly = {memory["id"] for each, memory in made if any(_holds(each["text"], [x]) for x in label.must)}
            self._labelled[label.id] = holding or partly
            self.score.check("Memories missed", holding, f"{turn.text} {label.must} -> {told}")
            self._dates(label, turn, [self._memories[id_] for id_ in self._labelled[label.id]])
            self._links(label, conversation, [self._memories[id_] for id_ in holding])
        if turn.repeats:
            merged = any(each["verdict"] == "merged" for each, _ in made) or not made
            self.score.check("Repeats stored twice", merged, f"{turn.text} -> {told}")
        for decision, memory in made:
            wanted = any(_holds(_words(memory), [each]) for label in turn.keep for each in label.must)
            if decision["reason"] != "It repeats a memory.":
                self.score.check(
                    "Junk", wanted or turn.optional or turn.repeats, f"{turn.role}: {turn.text} -> {decision}"
                )
            if decision["verdict"] != "merged":
                self._faithful(conversation, memory)

    def _faithful(self, conversation: Conversation, memory: Any) -> None:
        """Every number and capitalised word that it holds was said."""
        said = " ".join(
            turn.text for each in self.half.conversations if each.user == conversation.user for turn in each.turns
        )
        text = _WRITTEN_DATE.sub("", " ".join([memory["text"], *memory["steps"]]))
        numbers = (
            {*_NUMBER.findall(text)} - {*_NUMBER.findall(said)} - {str(conversation.at.year + n) for n in (-1, 0, 1)}
        )
        names = [name for name in re.findall(r"\b[A-Z][a-z]+", text) if name.lower() not in said.lower()]
        self.score.check("Wrong numbers or names", not numbers and not names, f"{memory['text']} {numbers} {names}")

    def _dates(self, label: Keep, turn: Turn, memories: list[Any]) -> None:
        wanted = [each for each in label.must if _DAY.fullmatch(each) and each not in turn.text]
        texts = [re.sub(r"(said on |说于)[\d-]+", "", _words(memory)) for memory in memories]
        if wanted and (dated := [text for text in texts if _DAY.search(text)]):
            self.score.check("Wrong dates", _holds(" ".join(dated), wanted), f"{turn.text} {wanted} -> {dated}")

    def _links(self, label: Keep, conversation: Conversation, memories: list[Any]) -> None:
        """A link that the label does not list is right if the memory itself gives the whole name."""
        for memory in memories:
            linked = [self._memory(conversation.user, id_) for id_ in memory["about"]]
            names = [_key(f"{each['name']} {each['attributes'].get('number', '')}") for each in linked]
            for name in label.about:
                self.score.check("Links missed", any(_key(name) in x for x in names), f"{memory['text']} -> {name}")
            held = [each for each in self.half.labels if _holds(_words(memory), each.must)]
            allowed = [self.half.users[conversation.user], *(name for each in held for name in each.about)]
            for each, name in zip(linked, names, strict=True):
                right = any(_key(x) in name for x in allowed) or _key(each["name"]) in _key(_words(memory))
                right = right or _holds(_words(memory), [each["attributes"].get("number") or "\0"])
                self.score.check("Wrong links", right, f"{_words(memory)} -> {each['name']}")

    def _supersessions(self) -> None:
        labels = self.half.labels
        replaced = {label.replaces: label for label in labels if label.replaces}
        for label in labels:
            memories = [self._memories[id_] for id_ in self._labelled[label.id]]
            ended = [each["text"] for each in memories if each["status"] == "superseded"]
            if label.id not in replaced:
                self.score.check("Wrong supersessions", not ended, f"{label.id}: {ended}")
            elif memories:
                later = [_words(self._memories[id_]) for id_ in self._labelled[replaced[label.id].id]]
                self.score.check("Changes not superseded", ended, f"{memories[0]['text']} => {later}")

    def _follow_up(self, follow_up: FollowUp) -> None:
        context = self.company.call(follow_up.user, "POST", "/v1/recall", {"query": follow_up.ask})["context"]
        case = f"{follow_up.user}: {follow_up.ask} {follow_up.expect} not {follow_up.wrong}\n{context}"
        self.score.check("Follow-ups missed", _holds(context, follow_up.expect), case)
        wrong = any(_holds(context, [each]) for each in follow_up.wrong)
        self.score.check("Follow-ups with a wrong or outdated item", not wrong, case)


def _words(memory: Any) -> str:
    return " ".join([memory["text"], *memory["steps"], *(each["text"] or "" for each in memory["updates"])])


def _holds(text: str, strings: list[str]) -> bool:
    return all(each.casefold() in text.casefold() for each in strings)


def _key(name: str) -> str:
    return "".join(name.casefold().split())
