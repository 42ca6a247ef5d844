"""How many one-hop questions have their answer within 600 tokens: `python -m benchmarks.one_hop FOLDER`."""

import argparse
import secrets
from collections import Counter
from pathlib import Path

from benchmarks.questions import one_hop_questions
from benchmarks.service import command, serving

BUDGET = 600


def measure(folder: Path, tenant: str | None, count: int, seed: int) -> None:
    if not tenant:
        command("import", folder, "--tenant", tenant := f"bench-{secrets.token_hex(4)}")
    asked, answered, tokens = Counter[str](), Counter[str](), []
    with serving(tenant) as service:
        for question in one_hop_questions(folder, count, seed):
            reply = service.http.post("/v1/recall", json={"query": question.text, "budget": BUDGET}).json()
            asked[question.kind] += 1
            answered[question.kind] += (found := question.answered_by(reply["context"]))
            tokens.append(reply["tokens"])
            if not found:
                print(f"missed: {question.text}")
    for kind, total in sorted(asked.items()):
        print(f"{kind:24} {answered[kind]:5} of {total}")
    print(f"{answered.total():,} of {asked.total():,}: {answered.total() / asked.total():.1%}", end="; ")
    print(f"tokens: mean {sum(tokens) / len(tokens):.0f}, most {max(tokens)}")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path)
    options.add_argument("--tenant", help="one that already holds the folder; by default it goes into a new one")
    options.add_argument("--count", type=int, default=2000)
    options.add_argument("--seed", type=int, default=1)
    measure(**vars(options.parse_args()))
