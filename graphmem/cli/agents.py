"""graphmem agents"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from graphmem.cli.common import DEFAULT_TENANT, Json, Key, Past, Reason, Tenant, session, show, show_page, told_if_held

if TYPE_CHECKING:
    from graphmem.govern.agents import AgentUse

app = typer.Typer()


@app.command()
def usage(since: Past = None, tenant: Tenant = DEFAULT_TENANT, as_json: Json = False) -> None:
    """Report each agent's memories, characters, recalls and tokens."""
    from graphmem.govern import agents
    from graphmem.store.paging import Listing

    with session(tenant) as (database, caller):
        report = agents.use_by_agent(database, caller, since.date() if since else None)
    show_page(as_json, Listing(report, None, None), _line, "No agent has stored or recalled anything.", _cells)


@app.command()
def identity(
    agent: str,
    text: Annotated[str | None, typer.Option(help="Put this text up for review.")] = None,
    reason: Reason = None,
    key: Key = None,
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """Print an agent's identity text, or propose a new one."""
    from graphmem.govern import agents
    from graphmem.govern.agents import NewIdentity
    from graphmem.govern.history import Relative
    from graphmem.govern.holding import write_or_hold
    from graphmem.model.ids import digest
    from graphmem.store.writer import Request

    with session(tenant, key=key, reason=reason) as (database, caller), told_if_held(as_json):
        if text is None:
            memory = agents.identity(database, caller, agent)
            return show(as_json, Relative.of(memory), f"{memory.id}  v{memory.version}\n{memory.text}")
        new, request = NewIdentity(text=text), Request(database, caller, None, fingerprint=digest(agent, text))
        same = write_or_hold(
            request, "identity.write", Relative, lambda x: Relative.of(agents.write_identity(x, agent, new.text))
        )
        show(as_json, same, "It already says that.")
    return None


@app.command("ask-for-room")
def ask_for_room(
    agent: str,
    characters: int,
    reason: Annotated[str, typer.Option(help="Why it needs them.")],
    key: Key = None,
    tenant: Tenant = DEFAULT_TENANT,
    as_json: Json = False,
) -> None:
    """Ask a reviewer for a larger budget."""
    from graphmem.govern import agents
    from graphmem.govern.agents import BudgetRequest

    asked = BudgetRequest(characters=characters, reason=reason)
    with session(tenant, key=key) as (database, caller), told_if_held(as_json):
        raise agents.ask_for_room(database, caller, agent, asked)


def _line(use: AgentUse) -> str:
    room = f"{use.characters or 0:,}" + f" of {use.budget or 0:,}" * bool(use.budget)
    asked = f"recalls={use.recalls or 0:,}  tokens={use.tokens or 0:,}"
    return f"{use.agent}  memories={use.memories or 0:,}  characters={room}  {asked}"


def _cells(use: AgentUse) -> dict[str, str]:
    counts = {name.title(): "" if count is None else f"{count:,}" for name, count in use if name != "agent"}
    return {"Agent": use.agent} | counts
