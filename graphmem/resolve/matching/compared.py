"""Two records side by side, and what is said of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from graphmem.resolve.matching.levels import Field, Grade, Kind, Level, Role


@dataclass(frozen=True)
class Compared:
    kind: Kind
    fields: list[Field]
    left: int
    right: int

    @cached_property
    def levels(self) -> list[tuple[Field, Level]]:
        return [(field, level) for field in self.fields if (level := field.level(self.left, self.right))]

    @property
    def names(self) -> tuple[Any, Any]:
        return self.fields[0].values[self.left], self.fields[0].values[self.right]

    def level(self, role: Role) -> Level | None:
        return next((level for field, level in self.levels if field.role is role), None)

    def agreeing(self, *roles: Role, least: Grade = Grade.CLOSE) -> int:
        return sum(field.role in roles and level.grade >= least for field, level in self.levels)

    def differing(self, *roles: Role) -> int:
        return sum(field.role in roles and level.grade is Grade.DIFFERENT for field, level in self.levels)

    @property
    def named_alike(self) -> bool:
        return self.agreeing(Role.NAME, Role.HOST) > 0

    @property
    def reason(self) -> str:
        """What agrees, then what does not."""
        levels = sorted(self.levels, key=lambda each: (each[1].grade is Grade.DIFFERENT, each[0].role is Role.NAME))
        minor = (Role.DETAIL, Role.REGION)
        return "; ".join(level.says.format(field.label) for field, level in levels if field.role not in minor)
