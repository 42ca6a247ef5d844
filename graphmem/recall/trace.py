"""Notes why a recall answered as it did. A trace holds ids, figures and fixed reasons, and no text."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from graphmem.model.ranking import Route


class Ran(StrEnum):
    """Why there was a search, or none."""

    NOTHING_ASKED = "It is a greeting, or holds no word that could be looked for, so nothing was searched."
    NAMED = "It names something that is known."
    REFERRED = "It refers to something without naming it."
    FOLLOWED_UP = "It leans on an earlier question of its conversation, and was completed from that."
    WORDS = "It names nothing that is known, so its words and meaning were searched for."


class Dropped(StrEnum):
    CHANCE_NAME = "Its name is in the question only by chance, or a namesake fits better."
    UNASKED = "It is linked to what is named, but does not bear on the question."
    WEAK = "It is below the bar for its kind, or of a kind that was not asked for."
    ELSEWHERE = "It is about something else, or far weaker than the best."
    LEARNED = "What was learned from this turn stands for it."
    WEAK_TALK = "It was said, but is too far from the question, or may not be quoted."
    WITHHELD = "It keeps failing, is somebody else's own, or is another ticket than the one meant."
    RULED_OUT = "It does not meet the question's conditions."
    OVERRULED = "A later value, or one of higher authority, stands in its place."
    REPEAT = "It repeats a better item, or quotes what has since changed."
    NO_ROOM = "The budget or the limit was reached."


@dataclass
class Trace:
    ran: Ran = Ran.WORDS
    routes: dict[str, list[Route]] = field(default_factory=dict)  # by memory
    parts: dict[str, dict[str, float]] = field(default_factory=dict)
    dropped: dict[str, Dropped] = field(default_factory=dict)

    def nominate(self, route: Route, ids: Iterable[str]) -> None:
        for id_ in ids:
            routes = self.routes.setdefault(id_, [])
            routes += [route] * (route not in routes)

    def score(self, id_: str, parts: Mapping[str, float]) -> None:
        self.parts.setdefault(id_, {}).update(parts)

    def join(self, other: "Trace") -> None:
        for id_, routes in other.routes.items():
            self.routes[id_] = list(dict.fromkeys([*self.routes.get(id_, ()), *routes]))
        self.parts |= other.parts

    def drop(self, reason: Dropped, ids: Iterable[str]) -> None:
        """The first reason stands."""
        self.dropped = dict.fromkeys(ids, reason) | self.dropped

    def sift(self, reason: Dropped, before: Iterable[str], after: Collection[str]) -> None:
        """What another route brings back has the reason for which it goes the second time."""
        self.dropped = {id_: why for id_, why in self.dropped.items() if id_ not in after}
        self.drop(reason, (id_ for id_ in before if id_ not in after))
