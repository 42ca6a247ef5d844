"""Which stored page a file is. When in doubt it is a new one, because a wrong match would end another page's rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rapidfuzz import fuzz

from graphmem.ingest.origin import Origin
from graphmem.ingest.sheet import Page
from graphmem.ingest.wiki.statement import Statement
from graphmem.model.memory import Memory, Status

ALIKE = 60  # of 100: a statement that is this like another may be an edit of it
_FRONT_PAGE = re.compile(r"_?index|readme|home|default|main|overview|introduction|notes|首页|概述|说明", re.I)


@dataclass(frozen=True)
class Identity:
    """The page's id begins the record key of all that comes from it."""

    page: Page
    title: str
    statements: list[Statement]
    origin: Origin

    @property
    def handle(self) -> str:
        """Shared by the pages that this one may be a copy of."""
        return self.origin.key("page", PurePosixPath(self.page.name).name, self.title)

    @property
    def id(self) -> str:
        """Made from its place on disk. An upload has none, so its first contents stand in."""
        path = Path(self.page.path).resolve()
        if self._on_disk or any(each.is_file() for each in path.parents):  # the second is an archive
            return self.origin.key("page", str(path))
        return self.origin.key("page", self.page.name, self.title, [each.digest for each in self.statements])

    def among(self, pages: dict[str, list[Memory]]) -> str | None:
        """The id of the stored page that this is a copy or a later export of, in another place."""
        shares = {id_: self._likeness(memories) for id_, memories in pages.items() if self._path_fits(memories)}
        return max((id_ for id_ in sorted(shares) if shares[id_]), key=shares.__getitem__, default=None)

    @property
    def _on_disk(self) -> bool:
        return Path(self.page.path).resolve() == self.page.file.resolve()

    def _path_fits(self, memories: list[Memory]) -> bool:
        path = f"/{Path(self.page.path).resolve().as_posix() if self._on_disk else self.page.name}"
        longer = [name for name in _names(memories) if name.endswith(f"/{self.page.name}") and not self._on_disk]
        return not _names(memories) or bool(longer) or any(path.endswith(f"/{name}") for name in _names(memories))

    def _likeness(self, memories: list[Memory]) -> float:
        """0 if it is another page, and 2 if it says the same."""
        current = [each for each in memories if each.status is not Status.SUPERSEDED] or memories
        ours, theirs = {each.digest for each in self.statements}, {digest_of(each) for each in current}
        if ours == theirs:
            return 2
        in_this_import = any(each.exported_at == self.origin.exported_at for each in memories)
        if in_this_import or any(self.page.name.endswith(f"/{name}") for name in _names(memories)[-1:]):
            return 0
        if _FRONT_PAGE.fullmatch(PurePosixPath(self.page.name).stem):
            if _FRONT_PAGE.fullmatch(self.title):
                return 0
            if "/" not in self.page.name:
                return _if_half(len(ours & theirs) / max(len(ours), len(theirs)))
        kept = sum(any(likeness(each, memory) >= ALIKE for memory in memories) for each in self.statements)
        return _if_half(min(1, kept / min(len(ours), len(theirs)))) if ours else 0.5


def record_key(page_id: str, statement: Statement, generation: int) -> str:
    """A statement that is taken out and later put back is a new memory, of the next generation."""
    return f"{page_id}-{statement.digest}-{generation}"


def page_of(memory: Memory) -> str:
    return (memory.record_key or "").split("-")[0]


def digest_of(memory: Memory) -> str:
    """Of the statement that it was made from, whatever edits it has had by hand."""
    return (memory.record_key or "").split("-")[1]


def generation_of(memory: Memory) -> int:
    return int((memory.record_key or "").split("-")[2])


def likeness(statement: Statement, memory: Memory) -> float:
    if statement.kind is not memory.kind:
        return 0
    return fuzz.ratio(_wording(statement.name, statement.steps), _wording(memory.name, memory.steps))


def _wording(name: str, steps: Sequence[str]) -> str:
    return (" ".join(steps) or name)[:2000]


def _names(memories: list[Memory]) -> list[str]:
    """The paths by which the page has been given, the shortest first."""
    pages = {found[1] for each in memories if (found := re.match(r"(.+?\.\w+)(?:#|$)", each.origin or ""))}
    return sorted(pages, key=len)


def _if_half(share: float) -> float:
    return share if share >= 0.5 else 0
