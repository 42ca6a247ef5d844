"""A labelled set's company as a new tenant, with one agent that acts for each of its people."""

import contextlib
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import httpx

from benchmarks.service import command, serving
from benchmarks.workplace.labels import SETS, Conversation, halves


@dataclass(frozen=True)
class Company:
    http: httpx.Client
    agent: str  # its key

    def call(self, user: str, method: str, path: str, body: object = None, **query: Any) -> Any:
        headers = {"Authorization": f"Bearer {self.agent}", "X-Graphmem-User": user}
        return self.http.request(method, path, json=body, params=query, headers=headers).raise_for_status().json()

    def post(self, conversation: Conversation, *, wait: bool, suffix: str = "") -> Any:
        turns = [
            {
                "id": place,
                "speaker": conversation.user if turn.role == "user" else turn.role,
                "role": turn.role,
                "text": turn.text,
                "at": conversation.at.isoformat(),
            }
            for place, turn in enumerate(conversation.turns)
        ]
        path = f"/v1/conversations/{conversation.id}{suffix}/turns"
        return self.call(conversation.user + suffix, "POST", path, {"turns": turns, "wait": wait})


@contextlib.contextmanager
def company(name: str, suffixes: tuple[str, ...] = ("",)) -> Iterator[Company]:
    """Each suffix gives every person another login."""
    tenant = f"{name}-{secrets.token_hex(3)}"
    command("import", SETS / name / "exports", "--tenant", tenant)
    agent = command("keys", "create", "--agent", "assistant", "--delegate", "--tenant", tenant)
    admin = command("keys", "create", "--user", "admin", "--role", "admin", "--tenant", tenant)
    with serving(tenant) as service:
        users = [
            {"id": login + suffix, "read": ["org"], "entity": _person(service.http, person)}
            for half in halves(name).values()
            for login, person in half.users.items()
            for suffix in suffixes
        ]
        headers = {"Authorization": f"Bearer {admin}"}
        once = list({user["id"]: user for user in users}.values())
        service.http.put("/v1/users", json={"users": once}, headers=headers).raise_for_status()
        yield Company(service.http, agent)


def _person(http: httpx.Client, name: str) -> str:
    return str(http.get("/v1/entities", params={"q": name, "type": "user"}).json()["items"][0]["id"])
