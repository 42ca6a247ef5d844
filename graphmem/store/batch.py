"""A change set as the rows that the write path sends. Making them needs no store, so it can overlap another write."""

from collections import defaultdict
from dataclasses import replace

from graphmem.model.changes import ChangeSet, Commit, Revision
from graphmem.model.clock import now, ticks
from graphmem.store import audit
from graphmem.store.derived import Entries, entries
from graphmem.store.properties import labels_of, link_properties, memory_row, reference_properties
from graphmem.store.queries import Row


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
            self.links[link.type].append(link_properties(link, tenant))
        self.closed = [{"id": x.id, "start": x.start, "valid_to": at, "until": ticks(at)} for x, at in changes.closed]
        self.withdrawn = [each.id for each in changes.withdrawn]
        self.references = [reference_properties(each, tenant) for each in changes.references]
        links = [*changes.links, *(link for link, _ in changes.closed)]
        self.link_ids = [link.id for link in links]
        ends = dict.fromkeys((end for link in links for end in (link.start, link.end)), audit.UNKNOWN_VERSION)
        self.versions = ends | {each.after.id: each.after.version for each in self.revisions}


def _stamped(revision: Revision, commit: Commit) -> Revision:
    before, after = revision.before, revision.after
    if before:
        return Revision(before, replace(after, commit=commit.id, version=before.version + 1, revised_at=now()))
    return revision if after.commit == commit.id else Revision(None, replace(after, commit=commit.id))
