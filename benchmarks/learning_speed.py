"""Times the acknowledgement of single turns while the worker learns, and how fast it works off a backlog."""

import argparse
import statistics
import time

from benchmarks.workplace.company import Company, company
from benchmarks.workplace.labels import Conversation, halves


def acknowledgements(tenant: Company, conversations: list[Conversation], suffix: str, pause: float) -> list[float]:
    """One turn to a request, as an agent posts them."""
    times = []
    for each in conversations:
        for turn in each.turns:
            body = {"turns": [{"speaker": each.user, "role": turn.role, "text": turn.text, "at": each.at.isoformat()}]}
            started = time.perf_counter()
            tenant.call(each.user + suffix, "POST", f"/v1/conversations/{each.id}/turns", body)
            times.append((time.perf_counter() - started) * 1000)
            time.sleep(pause)
    return times


def learned(tenant: Company, conversations: list[Conversation], suffix: str) -> float:
    """Turns a second, from the first post until nothing waits. Each conversation is one request."""
    started = time.perf_counter()
    for each in conversations:
        tenant.post(each, wait=False, suffix=suffix)
    for user in sorted({each.user for each in conversations}):
        while tenant.call(user + suffix, "GET", "/v1/stats")["backlog"]:
            time.sleep(0.2)
    return sum(len(each.turns) for each in conversations) / (time.perf_counter() - started)


def _conversations(name: str) -> list[Conversation]:
    return [each for half in halves(name).values() for each in half.conversations]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", help="the labelled set to time")
    parser.add_argument("--warm-up", default="hospital", help="another set, so that no text is timed twice")
    asked = parser.parse_args()
    timed, warm = (_conversations(name) for name in (asked.set, asked.warm_up))
    for measure in ("learned", "acknowledged"):
        with company(asked.set, ("", "-warm")) as tenant:
            acknowledgements(tenant, warm, "-warm", 0)
            learned(tenant, warm, "-warm")
            if measure == "learned":
                print(f"learned: {learned(tenant, timed, ''):.0f} turns a second")
            else:
                cuts = statistics.quantiles(acknowledgements(tenant, timed, "", 0.05), n=20)
                print(f"acknowledged: p50 {cuts[9]:.1f} ms, p95 {cuts[18]:.1f} ms")


if __name__ == "__main__":
    main()
