"""Holds a write for review: it is done again on a branch of its own, which a reviewer merges or drops."""

from collections.abc import Callable
from contextlib import suppress

from graphmem.govern.survey import survey
from graphmem.model.approval import NeedsApproval
from graphmem.model.branches import Branch, Matter
from graphmem.model.changes import Commit
from graphmem.model.clock import now
from graphmem.model.errors import Forbidden, GraphmemError, Held, Invalid, LostRace, NotFound, Stale
from graphmem.model.ids import digest
from graphmem.store import branching
from graphmem.store.branching import BranchWriter
from graphmem.store.writer import Answer, Request, Writer


def write_or_hold(request: Request, action: str, answer: type[Answer], work: Callable[[Writer], Answer]) -> Answer:
    try:
        written = request.write(action, answer, work)
    except NeedsApproval as need:
        raise Held(propose(request, action, work, need.matter, str(need), need.memory), str(need)) from None
    except LostRace as lost:
        review = None
        with suppress(Invalid, Forbidden, NotFound, Stale, _NoChange):
            if not request.caller.branch:
                why = "It was written against a version that another write had replaced."
                review = propose(request, action, work, Matter.RACE, why, lost.memory)
        raise Stale(f"{lost} Your change waits for review as {review}." if review else str(lost)) from None
    if action.endswith((".change", ".share", ".archive")) and not request.caller.branch:
        for id_ in branching.lost_races(request.database, request.caller, getattr(written, "id", "")):
            branching.drop(request.database, request.caller, id_, "review.withdraw")
    return written


def propose(
    request: Request, action: str, work: Callable[[Writer], object], matter: Matter, why: str, memory: str | None
) -> str:
    """Returns its id in the review queue. The same request again finds the first."""
    caller = request.caller
    asked = digest(caller.tenant, caller.principal, caller.agent, request.fingerprint)

    def hold(writer: BranchWriter) -> str:
        if earlier := writer.held_as(asked):
            return earlier.id
        who = {"tenant": caller.tenant, "principal": caller.principal, "agent": caller.agent}
        writer.create(
            branch := Branch.model_validate(
                who | {"scope": caller.own_scope, "request": asked, "reason": caller.reason}
            )
        )
        drafting = writer.drafting(action)
        drafting.proposing = True
        work(drafting)
        if not drafting.scopes:
            raise _NoChange("It is already so.")
        writer.caller = writer.caller.widened(drafting.entered)
        freeze(writer, matter, why, memory)
        return branch.id

    return branching.transact(request.database, caller, Commit("review.request"), hold, request.embed)


def freeze(writer: BranchWriter, matter: Matter, why: str, memory: str | None = None) -> None:
    """Its reviewer must be able to read all that it would change."""
    found = survey(writer.drafts)
    spaces = sorted(map(writer.caller.space, found.shown))
    memory = (
        memory if memory in found.contents.memories else next(iter(found.contents.memories), None) if memory else None
    )
    writer.change(status="held", matter=matter.value, why=why, held_at=now(), spaces=spaces, memory=memory)
    writer.record("review.request", found.diff.named())


class _NoChange(GraphmemError):
    status = 409
