"""What was released goes on working. To add a new release's surface: `python -m tests.test_released`."""

import inspect
import json
from pathlib import Path

import pytest

from graphmem import client, langgraph
from tests.test_docs import COMMANDS
from tests.world import World, run

RELEASED = Path(__file__).with_name("released")
SURFACE = RELEASED / "surface.txt"
REQUIRED = " is required"


def surface(openapi):
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            yield (route := f"{method.upper()} {path}")
            for each in operation.get("parameters", []):
                yield from named(f"{route} takes {each['name']}", each.get("required"))
            parts = {"takes": operation.get("requestBody", {})}
            parts |= {f"answers {status}": each for status, each in operation["responses"].items() if status < "3"}
            for verb, part in parts.items():
                for content in part.get("content", {}).values():
                    yield from fields(
                        f"{route} {verb} ", content.get("schema", {}), openapi["components"]["schemas"], ()
                    )
    yield from (f"{command} {flag}" for command, flags in COMMANDS.items() for flag in flags)
    for tool in (each["function"] for each in client.openai_tools()):
        yield from fields(f"tool {tool['name']} takes ", tool["parameters"], {}, ())
    yield from (f"{module.__name__}.{name}" for module in (client, langgraph) for name in module.__all__)
    methods = {name: getattr(client.Client(key="any"), name) for name in dir(client.Client) if name[0] != "_"}
    for name, method in (methods | {"__init__": client.Client, "store": langgraph.GraphmemStore}).items():
        yield f"client {name}"
        for place, each in enumerate(inspect.signature(method).parameters.values()):
            position = f" at {place}" * (each.kind <= each.POSITIONAL_OR_KEYWORD)
            is_required = each.default is each.empty and each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
            yield from named(f"client {name} takes {each.name}{position}", is_required)


def named(line, is_required):
    return [line, *[line + REQUIRED] * bool(is_required)]


def fields(lead, schema, models, within):
    if name := schema.get("$ref", "").rpartition("/")[2]:
        if name not in within and "takes" in lead:
            yield from fields(lead, models[name], models, (*within, name))
        elif name not in within:
            yield from (f"{lead} {name}", *fields(name, models[name], models, (*within, name)))
        return
    for inner in (*schema.get("anyOf", []), *filter(None, [schema.get("items")])):
        yield from fields(lead, inner, models, within)
    yield from (f"{lead}={value}" for value in schema.get("enum", []) if "takes" in lead)
    for key, inner in schema.get("properties", {}).items():
        yield from named(f"{lead}.{key}", "takes" in lead and key in schema.get("required", []))
        yield from fields(f"{lead}.{key}", inner, models, within)


def breaks(released, today):
    """What is gone, and what is newly required of something that existed."""
    gone = {line for line in released - today if not line.endswith(REQUIRED)}
    required = {line for line in today - released if line.endswith(REQUIRED)}
    return sorted(gone | {line for line in required if _holder(line) in released})


def _holder(line):
    owner, _, field = line.removesuffix(REQUIRED).partition(" takes ")
    return f"{owner} takes {parent}" if (parent := field.rpartition(".")[0]) else owner


def test_the_released_surface_is_still_there(world):
    released, today = set(SURFACE.read_text(encoding="utf-8").splitlines()), set(surface(world.http.app.openapi()))
    assert breaks(released, today) == []
    changes = {"POST /v1/recall takes .budget", "POST /v1/recall takes .mood is required"}
    assert breaks(released, today ^ changes) == sorted(changes)


@pytest.mark.parametrize("export", sorted(RELEASED.glob("format-*")), ids=lambda each: each.name)
def test_a_released_export_opens_whole(world, export):
    tenant = json.loads((export / "manifest.json").read_bytes())["tenant"]
    assert run("restore", export, "--json").json["edges_passed_over"] == 0
    there = World(world.database, world.embedder, world.http, world.folder, tenant)
    ana, bob, question = (
        there.client(user="ana", read=["org", "team:sales"]),
        there.client(user="bob"),
        "Harbor Freightways",
    )
    assert all(each in ana.context(question) for each in ("45 days", "8% off", "李伟"))
    assert ("8% off" in bob.context(question), "30 days" in bob.context(question, as_of="2025-06-01")) == (False, True)
    assert "prefer email" in ana.context("我喜欢怎样的联系方式，邮件还是电话？")
    assert ana.on("trial").page(question)["attributes"]["industry"] == "Rail"
    (commit,) = ana.get("/v1/commits", action="import")["items"]
    assert (there.run("revert", commit["id"], "--dry-run", "--json").json["reverted"], there.run("check").code) == (
        commit["id"],
        0,
    )


if __name__ == "__main__":
    from fastapi import FastAPI

    from graphmem.api.app import ROUTES

    app = FastAPI()
    for routes in ROUTES:
        app.include_router(routes.router)
    kept = set(SURFACE.read_text(encoding="utf-8").splitlines()) if SURFACE.exists() else set()
    SURFACE.write_text("".join(f"{line}\n" for line in sorted(kept | set(surface(app.openapi())))), encoding="utf-8")
