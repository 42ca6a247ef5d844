"""Recall@k on conversations with labelled evidence: `python -m benchmarks.conversations FILE --k 10`.

A line of the file is one history: {id, turns: [{id, session, speaker, at, text}], questions: [{text, kind, evidence}]}.
Each history belongs to a user of its own, and each session is a conversation. All goes through HTTP.
"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import httpx

from benchmarks.service import command, ranking, serving

BUDGET = 6000
TURNS_IN_A_POST = 100


def histories(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def is_held_out(place: int) -> bool:
    """No weight was fitted on these histories."""
    return place % 5 in (1, 3)


def user_of(file: Path, history: dict) -> str:
    return f"{file.stem}-{history['id']}"


def request(question: dict, k: int) -> dict:
    return {"query": question["text"], "limit": 3 * k, "budget": BUDGET}


def share_found(question: dict, evidence: Iterator[str], k: int) -> float:
    first = list(dict.fromkeys(evidence))[:k]
    return statistics.fmean(each in first for each in set(question["evidence"]))


def measure(file: Path, k: int, tenant: str, rerank: bool, graphiti: bool, without: list[str]) -> None:
    key = command("keys", "create", "--agent", "bench", "--delegate", "--tenant", tenant)
    everyone = histories(file)

    def headers(history: dict) -> dict:
        return {"Authorization": f"Bearer {key}", "X-Graphmem-User": user_of(file, history)}

    def recall(history: dict, question: dict, **more: object) -> list[str]:
        reply = service.http.post("/v1/recall", json=request(question, k) | more, headers=headers(history))
        return [id_ for item in reply.raise_for_status().json()["items"] for id_ in item["evidence"]]

    with serving(tenant) as service:
        for history in everyone:
            _post(service.http, history, headers(history))
        for history in everyone:
            while service.http.get("/v1/stats", headers=headers(history)).json()["backlog"]:
                time.sleep(1)
        _report("graphmem", everyone, k, recall)
        if rerank:
            _report("graphmem with rerank", everyone, k, partial(recall, rerank=True))
        for route in without:
            with ranking(tenant, without=[route]):
                _report(f"graphmem without {route}", everyone, k, recall)
    if graphiti:
        _ask_graphiti(everyone, k)


def _ask_graphiti(everyone: list[dict], k: int) -> None:
    """Each turn is an edge from its speaker to its session, and each history a group."""
    from benchmarks import peer

    with peer.graphiti() as graphiti:
        for place, history in enumerate(everyone):
            said = [
                (x["id"], x["speaker"], str(x["session"]), f"{x['speaker']}: {x['text']}") for x in history["turns"]
            ]
            graphiti.load(f"h{place}", (peer.Fact(*each) for each in said))
        _report("Graphiti", everyone, k, lambda x, y: graphiti.search(f"h{everyone.index(x)}", y["text"], k))


def _report(name: str, everyone: list[dict], k: int, ask: Callable[[dict, dict], list[str]]) -> None:
    found: dict[str, list[float]] = defaultdict(list)
    silent, times = 0, []
    for place, history in enumerate(everyone):
        for question in history["questions"]:
            started = time.perf_counter()
            evidence = ask(history, question)
            times.append(1000 * (time.perf_counter() - started))
            for group in ("all", "held out" if is_held_out(place) else "tuned on", f"  {question['kind']}"):
                found[group].append(share_found(question, iter(evidence), k))
            silent += not evidence
    cuts = statistics.quantiles(times, n=100)
    print(f"{name}: nothing for {silent}; p50 {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms")
    for group, shares in sorted(found.items(), key=lambda each: (each[0].startswith(" "), each[0])):
        print(f"  {group:18} recall@{k} {statistics.fmean(shares):.3f}  ({len(shares)} questions)", flush=True)


def _post(http: httpx.Client, history: dict, headers: dict) -> None:
    """Turns that were posted before are not stored again."""
    sessions = defaultdict(list)
    for turn in history["turns"]:
        sessions[turn["session"]].append({name: turn[name] for name in ("id", "speaker", "at", "text")})
    for session, turns in sessions.items():
        for start in range(0, len(turns), TURNS_IN_A_POST):
            body = {"turns": turns[start : start + TURNS_IN_A_POST]}
            http.post(f"/v1/conversations/{session}/turns", json=body, headers=headers).raise_for_status()


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("file", type=Path)
    options.add_argument("--k", type=int, default=10)
    options.add_argument("--tenant", default="conversations")
    options.add_argument("--rerank", action="store_true", help="ask again with the cross-encoder")
    options.add_argument("--graphiti", action="store_true", help="ask Graphiti too")
    options.add_argument("--without", nargs="*", default=[], metavar="ROUTE", help="ask again with each of these off")
    measure(**vars(options.parse_args()))
