"""Whether a statement is believed at once, waits for confirmation, or waits for review."""

from graphmem.learn.cues import says
from graphmem.learn.statement import Statement
from graphmem.model.caller import Caller
from graphmem.model.memory import Kind, Memory, Status
from graphmem.model.turns import Speaking


def standing(statement: Statement, turn: Memory, caller: Caller) -> tuple[Status, str | None]:
    """With why it is held, if it is."""
    if (matter := _sensitive(statement)) and _binds_others(statement.text, turn, caller):
        return Status.PENDING, f"A rule about “{matter}” that would bind others waits for review."
    if turn.role is not Speaking.USER:
        return Status.PROBATION, "An agent inferred it."
    if statement.weak:
        return Status.PROBATION, statement.weak
    if statement.kind is not Kind.PROCEDURE and (hedge := says("hedge", statement.text)):
        return Status.PROBATION, f"It is said with doubt: “{hedge}”."
    return Status.ACTIVE, None


def _sensitive(statement: Statement) -> str | None:
    """Its wording counts as well as its kind, so that a rule that is taken for a fact does not slip through."""
    text = statement.in_full
    directs = statement.kind in (Kind.RULE, Kind.PROCEDURE) or any(
        says(name, text) for name in ("standing", "loosening", "obliging")
    )
    return says("sensitive", text) if directs else None


def _binds_others(text: str, turn: Memory, caller: Caller) -> bool:
    """In a person's own scope a rule reaches only that person's agents, who must not be talked out of a control."""
    if not caller.user or turn.scope != caller.own_scope:
        return True
    lifts_a_control = says("loosening", text) and not says("forbidding", text)
    return bool(lifts_a_control and not says("obliging", text)) or bool(says("for_everyone", text))
