"""Settles, from readable values, what several scopes and the master data say about one attribute."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.model.memory import Kind, Memory
from graphmem.model.slots import contests, topic_of
from graphmem.model.vocabulary import snake_case
from graphmem.recall.select import Selection
from graphmem.store import graph
from graphmem.store.gate import Gate


def settle_conflicts(gate: Gate, chosen: Selection, kinds: Sequence[Kind]) -> None:
    """A value that loses gives its place to the winner, which the search may have missed."""
    claims = [memory for id_ in chosen.scores if (memory := chosen.memories[id_]).topic]
    if not claims:
        return
    rivals = graph.rivals(gate, {claim.topic for claim in claims if claim.topic})
    subjects = {each.other.id for claim in claims for each in chosen.links[claim.id] if each.other.kind is Kind.ENTITY}
    chosen.memories |= gate.memories(subjects - chosen.memories.keys()) | {each.id: each for each in rivals}
    records = [
        value for id_ in subjects & chosen.memories.keys() for value in _fields(gate, chosen.memories[id_], claims)
    ]
    asked = {id_: chosen.scores.pop(id_) for id_ in chosen.scores.keys() & {rival.id for rival in rivals}}
    for contest in contests([*rivals, *records]):
        if score := max((asked.get(value.id, 0) for value in contest.values), default=0):
            for value in [contest.winner, *contest.conflicts]:
                if value.kind in kinds:
                    chosen.scores[value.id] = max(score, chosen.scores.get(value.id, 0))
            chosen.disputed |= {
                value.id: contest.winner for value in contest.conflicts if value.kind is not Kind.ENTITY
            }
            chosen.overruled |= {(each.id, each.attribute or "") for each in contest.losers if each.kind is Kind.ENTITY}
    chosen.links |= graph.outgoing(gate, chosen.scores.keys() - chosen.links.keys())


def _fields(gate: Gate, entity: Memory, claims: list[Memory]) -> list[Memory]:
    """The entity's own attributes on the claims' topics, each as a value of that topic."""
    claimed = {snake_case(claim.attribute or "") for claim in claims}
    since = entity.state_from or entity.dated
    return [
        replace(
            entity, topic=topic_of(gate.caller.tenant, entity.id, key), attribute=key, value=value, valid_from=since
        )
        for key, value in entity.attributes.items()
        if snake_case(key) in claimed
    ]
