"""Files that give little to go on: only names, only addresses, or a name and its address in one cell."""

import re

from graphmem.resolve.matching import organisations
from graphmem.resolve.matching.columns import Columns
from graphmem.resolve.matching.compared import Compared
from graphmem.resolve.matching.levels import Field, Grade, Role
from graphmem.resolve.matching.lexicon import spellings

_AREA = (Role.PREMISES, Role.CITY, Role.POSTCODE)
_FORMS = "|".join(spellings("legal_forms"))
_NAME_END = re.compile(rf"(?i)(?<=\S) (?:{_FORMS}|s\.? ?[ae]|n\.? ?v)\b\.?(?=[ ,]+\w)|(?=[,;] *\d)|有限公司(?=.{{4}})")
_ADDRESS = "\0address"  # no file has this heading


def with_addresses_apart(columns: Columns, roles: dict[str, Role]) -> tuple[Columns, dict[str, Role]]:
    """Cuts `Acme Ltd, 4 Mill Rd` in two, if most names are like it and no column holds the address."""
    heading = next((heading for heading, role in roles.items() if role is Role.NAME), None)
    if heading is None or Role.STREET in roles.values():
        return columns, roles
    texts = columns[heading]
    cuts = [end.end() if (end := _NAME_END.search(text)) else len(text) for text in texts]
    rests = [text[cut:].strip(" ,;") for text, cut in zip(texts, cuts, strict=True)]
    if sum(bool(re.search(r"\d", rest)) for rest in rests) <= len(texts) / 3:
        return columns, roles
    names = [text[:cut] for text, cut in zip(texts, cuts, strict=True)]
    return {**columns, heading: names, _ADDRESS: rests}, roles | {_ADDRESS: Role.STREET}


def is_bare(fields: list[Field], roles: dict[str, Role]) -> bool:
    """A list of names alone, or of addresses alone. They are then the very things to match."""
    held = {role for role in roles.values() if role not in (Role.UNUSED, Role.DETAIL, Role.REGION)}
    names = held == {Role.NAME} and fields[0].comparison is organisations.COMPARISON
    return names or (Role.STREET in held and held <= {Role.HOUSE, Role.STREET, *_AREA})


def agree(pair: Compared) -> bool:
    if pair.differing(Role.REGION, *_AREA):
        return False
    if name := pair.level(Role.NAME):
        return name.grade >= Grade.CLOSE and name is not organisations.OTHER_FORM
    streets = [field.values for field in pair.fields if field.role is Role.STREET]
    return bool(pair.agreeing(Role.STREET)) and all(each[pair.left].unit == each[pair.right].unit for each in streets)
