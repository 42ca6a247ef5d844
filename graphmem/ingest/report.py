"""What an import did, file by file."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel


class Outcome(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    SKIPPED = "skipped"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Verdict:
    line: int
    outcome: Outcome
    cause: str | None = None
    column: str | None = None


class Remark(BaseModel):
    line: int
    column: str | None = None
    cause: str


class Unresolved(BaseModel):
    column: str
    cause: str
    count: int = 0
    first_line: int


class FileReport(BaseModel):
    path: str
    profile: str
    rows: int = 0
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: int = 0
    rejected: int = 0
    unresolved: int = 0  # references, not rows
    rejections: list[Remark] = []
    skips: list[Remark] = []
    waiting: list[Unresolved] = []

    def count(self, verdict: Verdict) -> None:
        self.rows += 1
        setattr(self, verdict.outcome, getattr(self, verdict.outcome) + 1)
        if verdict.cause:
            remarks = self.rejections if verdict.outcome is Outcome.REJECTED else self.skips
            remarks.append(Remark(line=verdict.line, column=verdict.column, cause=verdict.cause))

    def count_unresolved(self, line: int, column: str, cause: str) -> None:
        self.unresolved += 1
        like = next((each for each in self.waiting if (each.column, each.cause) == (column, cause)), None)
        if not like:
            self.waiting.append(like := Unresolved(column=column, cause=cause, first_line=line))
        like.count += 1
        like.first_line = min(like.first_line, line)


class ImportReport(BaseModel):
    commit: str | None = None  # None if nothing was written
    dry_run: bool = False
    files: list[FileReport] = []
    passed_over: list[str] = []

    @property
    def rejected(self) -> int:
        return sum(file.rejected for file in self.files)
