"""A question, and what its context must and must not hold."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Self

import yaml
from pydantic import BeforeValidator, Field, ValidationError, model_validator

from graphmem.model.errors import Invalid
from graphmem.model.fields import Body, Line, Moment, Text

Texts = Annotated[list[Text], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class Should(StrEnum):
    RECALL = "recall"
    ABSTAIN = "abstain"
    UPDATE = "update"  # give the new value, and not the old
    HIDE = "hide"


class Case(Body):
    query: Text = Field(max_length=10_000)
    should: Should = Should.RECALL
    expect: Texts = []
    old: Texts = []
    hidden: Texts = []
    wrong: Texts = []
    procedure: Text | None = None
    group: Line | None = None
    user: Line | None = None
    scopes: Texts | None = None
    conversation: Line | None = None
    as_of: Moment | None = None

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        needs = {
            Should.RECALL: ("expect or procedure", self.expect or self.procedure),
            Should.ABSTAIN: ("no expect and no procedure", not (self.expect or self.procedure)),
            Should.UPDATE: ("both expect and old", self.expect and self.old),
            Should.HIDE: ("hidden", self.hidden),
        }
        if not needs[self.should][1]:
            raise ValueError(f"a case that should {self.should} needs {needs[self.should][0]}")
        return self


def read_cases(path: Path) -> list[Case]:
    """Every value is read as text, so that 00001046 and `no` stay as they were typed."""
    try:
        given = yaml.load(path.read_bytes(), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise Invalid(f"{path} is neither YAML nor JSON: {' '.join(str(error).split())}") from error
    if not given or not isinstance(given, list):
        raise Invalid(f"{path} must be a list of cases, such as `- {{query: Who owns db-01?, expect: Ana Ruiz}}`.")
    return [_case(each, f"{path}, case {number}") for number, each in enumerate(given, 1)]


def write_cases(path: Path, cases: Sequence[Case]) -> None:
    plain = [case.model_dump(mode="json", exclude_defaults=True) for case in cases]
    path.write_text(yaml.safe_dump(plain, allow_unicode=True, sort_keys=False, width=1000), encoding="utf-8")


def _case(given: object, place: str) -> Case:
    try:
        return Case.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f", {each}" for each in first["loc"][:1])
        raise Invalid(f"{place}{where}: {first['msg'].removeprefix('Value error, ')}.") from error
