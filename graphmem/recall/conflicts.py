"""Settles, from readable values, what several scopes and the master data say about one attribute."""

from collections.abc import Sequence
from dataclasses import replace

from graphmem.model.memory import Kind, Memory
from graphmem.model.slots import contests, topic_of
from graphmem.model.vocabulary import snake_case
from graphmem.recall.identities import Identities
from graphmem.recall.select import Selection
from graphmem.resolve.values import on_shared_topics, shared_topics
from graphmem.store import graph
from graphmem.store.gate import Gate


def settle_conflicts(gate: Gate, identities: Identities, chosen: Selection, kinds: Sequence[Kind]) -> None:
    """A value that loses gives its place to the winner, which the search may have missed."""
    claims = [memory for id_ in chosen.scores if (memory := chosen.memories[id_]).topic]
    if not claims:
        return
    subjects = {each.other.id for claim in claims for each in chosen.links[claim.id] if each.other.kind is Kind.ENTITY}
    topics = _merged_topics(gate, identities, subjects, claims)
    rivals = graph.rivals(gate, {claim.topic for claim in claims if claim.topic}.union(topics))
    chosen.load(gate, identities, subjects - chosen.memories.keys())
    entities = {
        each.id: (id_, each) for id_ in sorted(subjects & chosen.memories.keys()) for each in chosen.records(id_)
    }
    standing_for = {member: id_ for member, (id_, _) in entities.items()}
    records = [value for _, each in entities.values() for value in _fields(gate, each, claims)]
    chosen.memories |= {each.id: each for each in rivals}
    asked = {id_: chosen.scores.pop(id_) for id_ in chosen.scores.keys() & {rival.id for rival in rivals}}
    for contest in contests(on_shared_topics([*rivals, *records], topics)):
        if score := max((asked.get(value.id, 0) for value in contest.values), default=0):
            for value in [contest.winner, *contest.conflicts]:
                if value.kind in kinds:
                    id_ = standing_for.get(value.id, value.id)
                    chosen.scores[id_] = max(score, chosen.scores.get(id_, 0))
            chosen.disputed |= {
                value.id: contest.winner for value in contest.conflicts if value.kind is not Kind.ENTITY
            }
            chosen.overruled |= {(each.id, each.attribute or "") for each in contest.losers if each.kind is Kind.ENTITY}
    chosen.links |= identities.outgoing(chosen.scores.keys() - chosen.links.keys())


def _merged_topics(gate: Gate, identities: Identities, subjects: set[str], claims: list[Memory]) -> dict[str, str]:
    identities.look_up(subjects)
    merged = [members for id_ in subjects if len(members := identities.members(id_)) > 1]
    return {old: new for members in merged for old, new in shared_topics(gate.caller.tenant, members, claims).items()}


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
