"""What hidden near-copies change when more memories match than are nominated: `python -m benchmarks.interference`."""

import itertools
import random
import secrets

from benchmarks.service import Service, command, serving

PLACES = ("Ghent", "Lille", "Bonn", "Porto")
PARTS = ("loading dock", "front gate", "canteen", "cold store", "workshop")
READABLE = 3000
HIDDEN_COPIES = 150  # of every third question's best answer

Ranking = list[tuple[str, float]]


def measure() -> None:
    tenant, chance = f"bench-{secrets.token_hex(4)}", random.Random(1)
    insider = command("keys", "create", "--user", "insider", "--write", "*", "--tenant", tenant)
    topics = list(itertools.product(PARTS, PLACES))
    queries = [f"When does the {part} of the {place} depot open?" for part, place in topics]
    with serving(tenant) as service:

        def write(text: str, scope: str) -> None:
            body, headers = {"kind": "fact", "text": text, "scope": scope}, {"Authorization": f"Bearer {insider}"}
            service.http.post("/v1/memories", json=body, headers=headers).raise_for_status()

        for part, place in topics:
            write(f"The {part} of the {place} depot opens at six", "org")
        for number in range(READABLE):  # each holds some of a question's words, so term statistics decide their order
            what = f"{chance.choice(PARTS)} of {chance.choice(PLACES)} {chance.choice(('depot', 'yard', 'office'))}"
            write(f"The {what} {number} {chance.choice(('opens', 'closes', 'is cleaned'))} at {number % 12}", "org")
        before = [_ranking(service, query) for query in queries]
        for (part, place), number in itertools.product(topics[::3], range(HIDDEN_COPIES)):
            write(f"The {part} of the {place} depot opens at six{' sharp' * (number % 3)} {number}", "team:secret")
        pairs = [(old, _ranking(service, query)) for old, query in zip(before, queries, strict=True)]
    for first in (1, 5, 10, 20):
        print(f"the first {first} are the same for {sum(a[:first] == b[:first] for a, b in pairs)} of {len(pairs)}")
    print(f"items returned: {sum(len(old) for old, _ in pairs)}")
    print(f"scores changed: {sum(dict(a).get(id_, score) != score for a, b in pairs for id_, score in b)}")


def _ranking(service: Service, query: str) -> Ranking:
    return [
        (each["id"], each["score"]) for each in service.http.post("/v1/recall", json={"query": query}).json()["items"]
    ]


if __name__ == "__main__":
    measure()
