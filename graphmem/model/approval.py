"""Which writes wait for a reviewer."""

from collections.abc import Iterable
from dataclasses import replace

from graphmem.model.branches import Matter
from graphmem.model.caller import Caller
from graphmem.model.changes import Revision
from graphmem.model.errors import Forbidden
from graphmem.model.memory import Kind, Link, Memory, Status
from graphmem.model.scopes import covers
from graphmem.model.tasks import TASK
from graphmem.model.vocabulary import IDENTITY

BY_POLICY = "Policy has this write wait for approval."


class NeedsApproval(Forbidden):
    def __init__(self, why: str = BY_POLICY, matter: Matter = Matter.HELD, memory: str | None = None) -> None:
        super().__init__(why)
        self.matter, self.memory = matter, memory


def needs_approval(caller: Caller, scope: str, kind: Kind) -> bool:
    """The command line needs none, and a branch's writes need it when they are merged. A turn is only evidence."""
    if not caller.key or caller.branch or kind is Kind.TURN:
        return False
    return any(
        _among(caller.agent, rule.agents) and _among(scope, rule.scopes) and kind in (rule.kinds or Kind)
        for rule in caller.policy.approval
    )


def held_by_policy(caller: Caller, new: Memory) -> Memory:
    """A new memory is stored at once, as pending."""
    if new.status in (Status.PENDING, Status.ARCHIVED) or not _is_covered(caller, new):
        return new
    return replace(new, status=Status.PENDING, held=BY_POLICY, valid_to=None)


def require_approved(caller: Caller, revisions: Iterable[Revision], links: Iterable[tuple[Link, Memory]]) -> None:
    """A link counts as of the kind of the memory that it starts at, which comes with it."""
    for each in filter(_matters, revisions):
        states = [memory for memory in (each.before, each.after) if memory]
        if any(_is_covered(caller, memory) for memory in states):
            raise NeedsApproval(memory=each.after.id)
    if any(start.believed and needs_approval(caller, link.scope, start.kind) for link, start in links):
        raise NeedsApproval


def require_reviewed_identity(caller: Caller, revisions: Iterable[Revision]) -> None:
    for each in revisions:
        if each.after.kind is Kind.RULE and each.after.type == IDENTITY:
            if not caller.is_a_person:
                raise Forbidden("An agent's identity is written by people: use a key that has a user and no agent.")
            if not caller.branch:
                raise NeedsApproval(
                    "A change to an agent's identity waits for approval.", Matter.IDENTITY, each.after.id
                )


def _among(name: str | None, patterns: tuple[str, ...]) -> bool:
    return not patterns or (name is not None and any(covers(pattern, name) for pattern in patterns))


def _is_covered(caller: Caller, memory: Memory) -> bool:
    is_working_state = memory.type == TASK and memory.scope == caller.own_scope
    return not is_working_state and needs_approval(caller, memory.scope, memory.kind)


def _matters(revision: Revision) -> bool:
    """It changes what is believed, and is more than a planned value's turn having come."""
    before, after = revision.before, revision.after
    if not before or before.window() != after.window():
        return after.believed or bool(before and before.believed)
    stamp = {name: getattr(before, name) for name in ("status", "version", "commit", "revised_at")}
    return after.believed and replace(after, **stamp) != before
