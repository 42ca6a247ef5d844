"""Memories, links and references as Neo4j properties, and back. Our own properties begin with `_`."""

import json
from dataclasses import fields
from datetime import UTC, date, datetime
from typing import Any

from neo4j.time import Date, DateTime

from graphmem.model.caller import space_of
from graphmem.model.clock import ALWAYS, FOREVER, ticks
from graphmem.model.ids import digest
from graphmem.model.memory import Authority, Kind, Link, Memory, Neighbour, Reference, Status, Stub, Update
from graphmem.model.vocabulary import MAYBE_SAME_AS, NOT_SAME_AS, label_for
from graphmem.store.queries import Row

_OWN = {f"_{each.name}": each.name for each in fields(Memory) if each.name not in ("name", "attributes")}
_LINK = {f"_{each.name}": each.name for each in fields(Link)}
_REFERENCE = [each.name for each in fields(Reference)]
_TIMES_AS_TEXT = frozenset({"_recorded_at", "_valid_from", "_state_from", "_exported_at"})


def memory_properties(memory: Memory, tenant: str) -> Row:
    """What Neo4j cannot hold, such as a map, is stored as JSON and listed in `_json`."""
    since, until = memory.window()
    gate = {"_space": space_of(tenant, memory.scope), "_since": since, "_until": until}
    derived = {"_dated": ticks(memory.dated), "_state": memory.state, "_open": memory.open}
    own = {
        key: list(value) or None if isinstance(value := getattr(memory, name), tuple) else value
        for key, name in _OWN.items()
    }
    own["_updates"] = [update.model_dump_json(exclude_none=True) for update in memory.updates] or None
    free = {**memory.attributes, "_value": memory.value}
    encoded = {key: json.dumps(value, ensure_ascii=False) for key, value in free.items() if not _storable(value)}
    extra = {"name": memory.name, "_priority": memory.priority, "_json": list(encoded) or None}
    return {key: value for key, value in (gate | derived | own | extra | free | encoded).items() if value is not None}


def memory_from(properties: Row) -> Memory:
    stored = native(properties)
    stored |= {key: json.loads(stored[key]) for key in stored.get("_json", ())}
    own = {name: stored[key] for key, name in _OWN.items() if key in stored}
    own |= {name: tuple(value) for name, value in own.items() if isinstance(value, list) and name != "value"}
    own |= {"kind": Kind(own["kind"]), "status": Status(own["status"]), "authority": Authority(own["authority"])}
    own["updates"] = tuple(map(Update.model_validate_json, own.get("updates", ())))
    keys = [key for key in stored if key != "name" and not key.startswith("_")]
    attributes = {key: stored[key] for key in (*own.get("shown", ()), *sorted(keys)) if key in stored}
    return Memory(name=stored["name"], attributes=attributes, **own)


def labels_of(memory: Memory) -> tuple[str, ...]:
    return (memory.kind.title(), label_for(memory.type)) if memory.type else (memory.kind.title(),)


def link_properties(link: Link, tenant: str) -> Row:
    """A doubt or a denial is no statement about the world, so its window is empty and ordinary reads pass it by."""
    gate: Row = {"_space": space_of(tenant, link.scope), "_since": ticks(link.valid_from), "_until": FOREVER}
    if link.type in (MAYBE_SAME_AS, NOT_SAME_AS):
        gate |= {"_since": FOREVER, "_until": ALWAYS, "_status": Status.PENDING if link.type == MAYBE_SAME_AS else None}
    return gate | {key: value for key, name in _LINK.items() if (value := getattr(link, name)) is not None}


def link_from(properties: Row) -> Link:
    return Link(**native({name: properties[key] for key, name in _LINK.items() if key in properties}))


def stub_from(properties: Row) -> Stub:
    return Stub(properties["_id"], Kind(properties["_kind"]), properties["_type"], properties["name"])


def neighbour_from(row: Row) -> Neighbour:
    return Neighbour(link_from(row["link"]), stub_from(row["other"]))


def reference_properties(reference: Reference, tenant: str) -> Row:
    waiting_in = digest(tenant, reference.source) if reference.waiting else None
    return (
        {name: getattr(reference, name) for name in _REFERENCE}
        | {"others": list(reference.others) or None}
        | {"space": space_of(tenant, reference.scope), "waiting_in": waiting_in}
    )


def reference_from(properties: Row) -> Reference:
    stored: Row = native({name: properties.get(name) for name in _REFERENCE})
    stored["others"] = tuple(stored["others"] or ())
    return Reference(**stored)


def native(properties: Row) -> Row:
    return {key: _native(key, value) for key, value in properties.items()}


def _native(key: str, value: Any) -> Any:
    if isinstance(value, str):
        return datetime.fromisoformat(value.partition("[")[0]).astimezone(UTC) if key in _TIMES_AS_TEXT else value
    if isinstance(value, DateTime):
        return value.to_native().astimezone(UTC)
    return value.to_native() if isinstance(value, Date) else value


def _storable(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    if isinstance(value, int):
        return abs(value) < 2**63
    return value is None or isinstance(value, str | float | date | datetime)
