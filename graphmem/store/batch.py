"""A change set as the rows that the write path sends. Making them needs no store, so it can overlap another write."""

from collections import defaultdict
from dataclasses import replace
from typing import Any, TypeVar

from graphmem.model.changes import ChangeSet, Commit, Revision
from graphmem.model.clock import now, ticks
from graphmem.model.memory import Link, Reference
from graphmem.store import audit
from graphmem.store.derived import Entries, entries
from graphmem.store.properties import labels_of, link_properties, memory_row, reference_properties
from graphmem.store.queries import Row
from graphmem.text.screening import Redactor, policy, screened

Edge = TypeVar("Edge", Link, Reference)


class Batch:
    def __init__(self, changes: ChangeSet, tenant: str, commit: Commit) -> None:
        self.scopes = changes.scopes()
        self.revisions = [_stamped(each, commit) for each in changes.revisions]
        self.created: dict[tuple[str, ...], list[Row]] = defaultdict(list)
        self.revised: list[Row] = []
        for each in sorted(self.revisions, key=lambda each: each.after.id):
            row, labels = memory_row(each.after, tenant), labels_of(each.after)
            if each.before:
                dropped = list(set(labels_of(each.before)) - set(labels))
                self.revised.append(row | {"labels": list(labels), "dropped_labels": dropped})
            else:
                self.created[labels].append(row)
        self.entries: Entries = entries(tenant, self.revisions)
        self.links: dict[str, list[Row]] = defaultdict(list)
        for link in changes.links:
            self.links[link.type].append(link_properties(_redacted(link, "source", "reason"), tenant))
        self.closed = [{"id": x.id, "start": x.start, "valid_to": at, "until": ticks(at)} for x, at in changes.closed]
        self.withdrawn = [each.id for each in changes.withdrawn]
        self.references = [
            reference_properties(_redacted(each, "value", "label"), tenant) for each in changes.references
        ]
        links = [*changes.links, *(link for link, _ in changes.closed)]
        self.link_ids = [link.id for link in links]
        ends = dict.fromkeys((end for link in links for end in (link.start, link.end)), audit.UNKNOWN_VERSION)
        self.versions = ends | {each.after.id: each.after.version for each in self.revisions}


def _stamped(revision: Revision, commit: Commit) -> Revision:
    """Most writers have screened it already, as they need the result. None can store it unscreened."""
    before, after = revision.before, screened(revision.after)
    if before:
        return Revision(before, replace(after, commit=commit.id, version=before.version + 1, revised_at=now()))
    return Revision(None, after if after.commit == commit.id else replace(after, commit=commit.id))


def _redacted(edge: Edge, *fields: str) -> Edge:
    barred = policy().barred_from(edge.scope)
    changed: dict[str, Any] = {
        name: clean for name in fields if (text := getattr(edge, name)) and (clean := _clean(text, barred)) != text
    }
    return replace(edge, **changed) if changed else edge


def _clean(text: str, barred: frozenset[str]) -> str:
    return Redactor(barred).text(text)
