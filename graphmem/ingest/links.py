"""Turns references into links, now or when their targets arrive."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime

from graphmem.model.changes import ChangeSet
from graphmem.model.memory import Link, Reference
from graphmem.store import graph, records
from graphmem.store.gate import Gate


@dataclass
class Linker:
    """`planned` holds the ids of records that are not stored yet, by key and by handle."""

    planned: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def find(self, gate: Gate, references: list[Reference]) -> dict[str, set[str]]:
        keys = {key for each in references for key in (each.start, each.end)}
        stored = records.record_ids(gate, keys)
        return {key: {*stored.get(key, ()), *self.planned.get(key, ())} for key in keys}

    def resolve(self, gate: Gate, references: list[Reference], changes: ChangeSet) -> list[Reference]:
        """Link those whose ends each stand for exactly one record, and return the rest."""
        ids, waiting = self.find(gate, references), []
        for each in references:
            if len(ids[each.start]) != 1 or len(ids[each.end]) != 1:
                waiting.append(each)
                continue
            [start], [end] = ids[each.start], ids[each.end]
            shared = {name: getattr(each, name) for name in ("type", "scope", "source", "valid_from")}
            changes.links.append(Link(start=start, end=end, reference=each.id, **shared))
            changes.references.append(replace(each, waiting=False))
        return waiting

    def close(self, gate: Gate, ended: dict[Reference, datetime], changes: ChangeSet) -> None:
        """Close the links that these references made."""
        when = {each.id: moment for each, moment in ended.items()}
        ids = self.find(gate, list(ended))
        starts = {id_ for each in ended for id_ in ids[each.start]}
        links = graph.open_links(gate, starts)
        changes.closed += [(link, when[link.reference]) for link in links if link.reference in when]
