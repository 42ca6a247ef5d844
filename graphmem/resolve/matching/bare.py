"""Files that give little to go on: only names, only addresses, or a name and its address in one cell."""

import re

from rapidfuzz.distance import OSA

from graphmem.resolve.matching import organisations
from graphmem.resolve.matching.columns import Columns
from graphmem.resolve.matching.compared import Compared
from graphmem.resolve.matching.levels import Field, Grade, Role
from graphmem.resolve.matching.lexicon import spellings
from graphmem.resolve.matching.organisation_names import OrganisationName

_AREA = (Role.PREMISES, Role.CITY, Role.POSTCODE)
_BACKING = 0.8  # what the equal words of two names must weigh, as a share of the respelt ones
_LONG_WORD = 9  # letters, from which two names are seldom one slip apart by chance
_FORMS = "|".join(r"\.? ?".join(form) if len(form) <= 3 else form for form in spellings("legal_forms"))
_NAME_END = re.compile(rf"(?i)(?<=\S) (?:{_FORMS})\b\.?(?=[ ,]+\w)|(?=[,;] *\d)|有限公司(?=.{{4}})")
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
    """A list of names or of addresses, with nothing to confirm them by. They are then the very things to match."""
    held = {role for role in roles.values() if role not in (Role.UNUSED, Role.DETAIL, Role.REGION)}
    names = held - {Role.TEXT} == {Role.NAME} and fields[0].comparison is organisations.COMPARISON
    return names or (Role.STREET in held and held <= {Role.HOUSE, Role.STREET, *_AREA})


def agree(pair: Compared) -> bool:
    if pair.differing(Role.REGION, *_AREA):
        return False
    if any(pair.fields[0].values):
        return _one_name(pair) and _not_told_apart(pair)
    streets = [field.values for field in pair.fields if field.role is Role.STREET]
    return bool(pair.agreeing(Role.STREET)) and all(each[pair.left].unit == each[pair.right].unit for each in streets)


def _one_name(pair: Compared) -> bool:
    name = pair.level(Role.NAME)
    if name is organisations.RESPELT:
        return _only_a_slip(*pair.names)
    return name is not None and name.grade is Grade.SAME


def _only_a_slip(a: OrganisationName, b: OrganisationName) -> bool:
    """Abington Hospital and Arlington Hospital differ as little as a slip would, in the one word that tells."""
    shared = sum(weight for word, weight in zip(a.words, a.weights, strict=True) if word in b.words)
    own = min(sum(a.weights), sum(b.weights)) - shared
    longest = max(len(word) for word in {*a.words} ^ {*b.words} or {""})
    return shared >= _BACKING * own or (longest >= _LONG_WORD and OSA.distance(a.key, b.key) <= 1)


def _not_told_apart(pair: Compared) -> bool:
    """A column of unknown meaning may tell outlets apart, so beside one the name must be a registered one."""
    return any(name.form for name in pair.names) or all(field.role is not Role.TEXT for field in pair.fields)
