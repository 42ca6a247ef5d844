"""What a comparison is: a pure function from two values to one of a few levels of agreement."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any, Literal

Kind = Literal["person", "organisation", "thing"]


class Role(StrEnum):
    """What a column holds."""

    NAME = "name"
    GIVEN = "given name"
    FAMILY = "family name"
    COMPANY = "company"
    EMAIL = "email"
    PHONE = "phone"
    DOMAIN = "domain"
    HOST = "host name"
    IP = "IP address"
    IDENTIFIER = "identifier"
    HOUSE = "house number"
    STREET = "address"
    PREMISES = "second address line"
    CITY = "city"
    POSTCODE = "postcode"
    REGION = "region"
    BIRTHDATE = "date of birth"
    CODE = "code"
    TEXT = "text"
    DETAIL = "detail"
    UNUSED = "unused"


class Grade(IntEnum):
    DIFFERENT = 0
    PARTLY = 1
    CLOSE = 2
    SAME = 3


@dataclass(frozen=True, eq=False)
class Level:
    """Its chances are the priors, which the data then moves."""

    says: str  # {} stands for the field's label
    grade: Grade
    m: float  # its chance between two records of one thing
    u: float  # its chance between two records drawn at random
    near: float = 0  # its further chance between neighbours, whose names are often related


@dataclass(frozen=True, eq=False)
class Comparison:
    levels: tuple[Level, ...]
    compare: Callable[[Any, Any], Level | None]  # None when the two values say nothing of each other
    neighbours: float  # how often two things at one place, or in one family or group, share the value
    namesakes: float  # how often two things of one name, such as branches, share it
    term: Callable[[Any], Hashable] = lambda value: value  # what is counted to tell a common value from a rare one
    keys: Callable[[Any], Iterable[str]] = lambda value: ()  # records that share a key are worth comparing


@dataclass(frozen=True, eq=False)
class Field:
    role: Role
    label: str
    comparison: Comparison
    values: list[Any]  # one to a record; empty or None where it has none

    def level(self, left: int, right: int) -> Level | None:
        a, b = self.values[left], self.values[right]
        return self.comparison.compare(a, b) if a and b else None
