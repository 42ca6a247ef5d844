"""How many unrelated questions get "": `python -m benchmarks.abstention FILE...`, with a company's exports imported.

Each file is JSON Lines, where a line has a `question`, or `questions` that each have a `text`.
"""

import argparse
import json
from pathlib import Path

from benchmarks.service import serving


def measure(files: list[Path], tenant: str) -> None:
    with serving(tenant) as service:
        for path in files:
            lines = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
            queries = [each["text"] for line in lines for each in line.get("questions") or [{"text": line["question"]}]]
            replies = {query: service.http.post("/v1/recall", json={"query": query}).json() for query in queries}
            answered = {query: reply["items"][:1] for query, reply in replies.items() if reply["context"]}
            for query, best in answered.items():
                print(f"answered: {query[:150]!r} with {[(item['text'][:60], item['score']) for item in best]}")
            print(f'{path.name}: "" for {len(replies) - len(answered)} of {len(replies)}')


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("files", type=Path, nargs="+")
    options.add_argument("--tenant", default="default")
    measure(**vars(options.parse_args()))
