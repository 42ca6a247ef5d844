"""Scores the gate's model: `python -m benchmarks.importance [--preferences FILE]`.

It is cross-validated on its model-labelled examples. A file of preferences and requests is only ever scored.
"""

import argparse
import json
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from sklearn.model_selection import StratifiedKFold

from graphmem.learn.importance import Judge, Judgement, Sort, load_judge
from graphmem.learn.importance.labels import WORTH_KEEPING, Example, read_examples
from graphmem.learn.importance.training import train
from graphmem.settings import Settings
from graphmem.text.embedder import load_embedder

Judged = list[tuple[Example, Judgement]]


def measure(folds: int, errors: bool, preferences: Path | None) -> None:
    examples, embed = read_examples(), load_embedder(Settings().cache).embed
    judge, vectors = _first_use(embed)
    started = time.process_time()
    for example in examples:
        judge.judge(example.text, vectors[example.text])
    print(f"a judgement: {(time.process_time() - started) / len(examples) * 1000:.2f} ms of processor time")
    judged = _cross_validate(examples, vectors, folds)
    _report(judged)
    for example, judgement in judged if errors else []:
        if _kept(example) != _kept(judgement):
            print(f"{example.sort} taken for {judgement.sort} ({judgement.worth:.2f}): {example.text}")
    if preferences:
        _score(preferences, lambda text: _kept(judge.judge(text, embed(text))))


def _first_use(embed: Callable[[str], bytes]) -> tuple[Judge, dict[str, bytes]]:
    vectors: dict[str, bytes] = {}
    wall, processor = time.perf_counter(), time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        judge = load_judge(Path(folder), lambda text: vectors.setdefault(text, embed(text)))
    print(f"first use: {time.perf_counter() - wall:.1f} s, and {time.process_time() - processor:.1f} s of processor")
    return judge, vectors


def _cross_validate(examples: list[Example], vectors: dict[str, bytes], folds: int) -> Judged:
    splits = StratifiedKFold(folds, shuffle=True, random_state=0).split(examples, [each.sort for each in examples])
    judged: Judged = []
    for split in splits:
        seen, unseen = ([examples[i] for i in part] for part in split)
        judge = train(seen, [vectors[each.text] for each in seen])
        judged += [(each, judge.judge(each.text, vectors[each.text])) for each in unseen]
    return judged


def _score(path: Path, keeps: Callable[[str], bool]) -> None:
    """The gate hands over a sentence at a time, so a text is kept if any of its sentences is."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    for field in ("preference", "question"):
        kept = [any(map(keeps, re.split(r"(?<=[.?!])\s+(?=[A-Z])", row[field]))) for row in rows]
        print(f"{path.name}, {field}: {sum(kept)} of {len(kept)} kept ({statistics.mean(kept):.1%})")


def _report(judged: Judged) -> None:
    for language in sorted({example.language for example, _ in judged}):
        print(f"{language}: {_summary([pair for pair in judged if pair[0].language == language])}")
    print(f"all: {_summary(judged)}")
    for sort in Sort:
        kept = [_kept(judgement) for example, judgement in judged if example.sort == sort]
        print(f"  {sort}: {statistics.mean(kept):.1%} of {len(kept)} kept")
    for fifth in range(5):
        kept = [_kept(example) for example, judgement in judged if min(int(judgement.worth * 5), 4) == fifth]
        print(f"  worth {fifth / 5:.1f} to {(fifth + 1) / 5:.1f}: {sum(kept)} of {len(kept)} are keepers")


def _summary(judged: Judged) -> str:
    keepers = statistics.mean(_kept(judgement) for example, judgement in judged if _kept(example))
    junk = statistics.mean(_kept(judgement) for example, judgement in judged if not _kept(example))
    sorts = statistics.mean(example.sort == judgement.sort for example, judgement in judged)
    gap = statistics.mean(abs(example.importance - judgement.importance) for example, judgement in judged)
    return (
        f"{len(judged)} examples, {keepers:.1%} of keepers kept, {junk:.1%} of junk kept, "
        f"{sorts:.1%} sorted rightly, importance off by {gap:.2f} on average"
    )


def _kept(scored: Example | Judgement) -> bool:
    return scored.importance >= WORTH_KEEPING


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--folds", type=int, default=5)
    options.add_argument("--errors", action="store_true", help="list the examples wrongly kept or dropped")
    options.add_argument("--preferences", type=Path, help="JSON lines, each with a `preference` and a `question`")
    measure(**vars(options.parse_args()))
