"""Recall@k on conversations with labelled evidence: `python -m benchmarks.conversations FILE --k 10`.

A line of the file is one history: {id, turns: [{id, session, speaker, at, text}], questions: [{text, kind, evidence}]}.
Each history belongs to a user of its own, and each session is a conversation. All goes through HTTP.
"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import httpx

from benchmarks.service import command, serving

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


def measure(file: Path, k: int, tenant: str, rerank: bool) -> None:
    key = command("keys", "create", "--agent", "bench", "--delegate", "--tenant", tenant)
    found: dict[str, list[float]] = defaultdict(list)
    silent, times = 0, []
    with serving(tenant) as service:
        people = [
            (history, {"Authorization": f"Bearer {key}", "X-Graphmem-User": user_of(file, history)})
            for history in histories(file)
        ]
        for history, headers in people:
            _post(service.http, history, headers)
        for _, headers in people:
            while service.http.get("/v1/stats", headers=headers).json()["backlog"]:
                time.sleep(1)
        for place, (history, headers) in enumerate(people):
            for question in history["questions"]:
                reply = service.http.post("/v1/recall", json=request(question, k) | {"rerank": rerank}, headers=headers)
                answer = reply.raise_for_status().json()
                share = share_found(question, (id_ for item in answer["items"] for id_ in item["evidence"]), k)
                for group in ("all", "held out" if is_held_out(place) else "tuned on", f"  {question['kind']}"):
                    found[group].append(share)
                silent += not answer["context"]
                times.append(1000 * reply.elapsed.total_seconds())
    for group, shares in sorted(found.items(), key=lambda each: (each[0].startswith(" "), each[0])):
        print(f"{group:18} recall@{k} {statistics.fmean(shares):.3f}  ({len(shares)} questions)")
    cuts = statistics.quantiles(times, n=100)
    print(f"no context: {silent}; p50 {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms")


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
    options.add_argument("--rerank", action="store_true")
    measure(**vars(options.parse_args()))
