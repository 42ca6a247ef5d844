"""Photographs the console and Browser: `python -m benchmarks.screenshots FOLDER`, in a new GRAPHMEM_HOME."""

import argparse
import json
import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.service import command, serving
from graphmem.client import Client, Held
from graphmem.demo import __file__ as demo

TENANT = ("--tenant", "demo")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def photograph(folder: Path) -> None:
    command("demo", *TENANT)
    roles = (f"--role={role}" for role in ("admin", "reviewer", "importer", "auditor"))
    key = command("keys", "create", "--user", "ana", "--write=org", "--write=team:*", "--read=agent:*", *roles, *TENANT)
    with serving("demo") as service, sync_playwright() as playwright:
        url = str(service.http.base_url)
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = chromium.new_page(viewport={"width": 1280, "height": 760}, base_url=f"{url}/console/")
        _console(page, folder, key, _a_days_work(url, key))
        _browser(chromium.new_page(viewport={"width": 1500, "height": 900}), folder)


def _a_days_work(url: str, key: str) -> dict[str, str]:
    """Returns the pages that show it."""
    ana, agent = Client(url, key), Client(url, command("keys", "create", "--agent", "triage", "--write=org", *TENANT))
    ana.request("PUT", "/v1/policy", {"approval": [{"agents": ["triage"], "scopes": ["org"]}], "budgets": {"*": 2000}})
    quayside, chenghai = (next(ana.entities(name)).id for name in ("Quayside Fish & Ice", "宁波澄海冷链物流有限公司"))
    said = ["I prefer email to calls.", "我每周五下午都在宁波出差。"]
    ana.add_turns("monday", [{"speaker": "Ana", "text": text} for text in said], wait=True)
    changed = ana.using(reason="Told by their CFO").correct(quayside, attributes={"number_of_employees": 265})
    agent.remember("Cold-morning trips usually mean a failed crankcase heater.")
    agent.remember("澄海冷链的维修单须抄送陆建峰。", "rule", about=[chenghai], scope="org")
    agent.recall("What is open at Quayside?")
    try:
        agent.correct(quayside, attributes={"billing_city": "Peterhead"})
    except Held:
        learned = next(ana.memories(kind="rule", scope="user:ana"))
    named = {"entity": quayside, "memory": learned.id, "commit": changed.commit}
    return {name: f"{name}/{id_}" for name, id_ in named.items()} | {"chinese": f"entity/{chenghai}"}


def _console(page: Page, folder: Path, key: str, pages: dict[str, str]) -> None:
    def shoot(name: str) -> None:
        page.wait_for_load_state("networkidle")
        page.wait_for_selector("main:not([aria-busy]) h1")
        page.screenshot(path=folder / f"console-{name}.png", full_page=name != "audit")

    page.goto("")
    shoot("sign-in")
    page.keyboard.type(f"{key}\n")
    page.wait_for_selector("nav a")
    page.goto("#/imports")
    page.get_by_label("Files").set_input_files(sorted((Path(demo).parent / "exports" / "company").glob("[AC]*")))
    page.get_by_label("Source system").fill("second-crm")
    page.get_by_role("button", name="Preview").click()
    page.get_by_text("Nothing was written.").wait_for(timeout=120_000)
    shoot("preview")
    page.goto("#/recall")
    page.get_by_label("Question").fill("What depends on telemetry-db-01, and how do I fail it over?")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="Trace").wait_for()
    shoot("recall")
    plain = {name: name for name in ("search", "review", "imports", "commits", "audit", "agents", "me")}
    for name, address in (plain | {"found": "search?q=Quayside"} | pages).items():
        page.evaluate(
            "language => localStorage.setItem('graphmem.language', language)", "zh-CN" if name == "chinese" else "en"
        )
        page.goto(f"#/{address}")
        page.reload()
        shoot(name)


def _browser(page: Page, folder: Path) -> None:
    opened = json.loads(command("browse", "--json", *TENANT))
    page.goto(opened["url"])
    page.get_by_test_id("password").fill(Path(opened["password_file"]).read_text(encoding="utf-8"))
    page.get_by_test_id("connect").click()
    page.get_by_test_id("carousel").wait_for()
    for control in ("navigationFavorites", "expandFolder-graphmem", "scriptTitle-Customer overview", "editor-Run"):
        page.get_by_test_id(control).first.click()
    page.locator("g.node").first.wait_for()
    page.wait_for_timeout(3000)  # for the layout to settle
    page.screenshot(path=folder / "browser.png")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    photograph(options.parse_args().folder)
