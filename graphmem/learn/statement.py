"""One thing that a turn says, before it is tied to the graph."""

from dataclasses import dataclass

from graphmem.model.memory import Kind

ME = "I"  # the speaker
US = "we"  # the speaker's team or company


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A value of an attribute that has only one value at a time."""

    subject: str  # ME, US, or the words of the turn that name it
    attribute: str
    value: str  # in the turn's words
    changed: bool = False  # it is said to be new, or a correction
    known_single: bool = True  # False: the attribute may have several values, so a difference is only a conflict


@dataclass(frozen=True, kw_only=True)
class Statement:
    kind: Kind  # a preference is a rule
    text: str  # with absolute dates
    quote: str  # the words of the turn that it comes from
    importance: int = 3
    why: str = ""  # it is worth keeping
    weak: str | None = None  # why it is not to be believed yet
    claim: Claim | None = None
    state: str | None = None  # that an event has reached
    steps: tuple[str, ...] = ()
    preference: bool = False

    @property
    def in_full(self) -> str:
        return " ".join([self.text, *(step for step in self.steps if step not in self.text)])


@dataclass(frozen=True)
class Dropped:
    """Words of a turn that are not kept."""

    text: str
    reason: str
    importance: int | None = None
