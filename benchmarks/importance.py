"""Cross-validates the gate's model on its model-labelled examples: `python -m benchmarks.importance`."""

import argparse
import statistics
import time

from sklearn.model_selection import StratifiedKFold

from graphmem.learn.importance import Judgement, Sort
from graphmem.learn.importance.labels import WORTH_KEEPING, Example, read_examples
from graphmem.learn.importance.training import train
from graphmem.settings import Settings
from graphmem.text.embedder import load_embedder

Judged = list[tuple[Example, Judgement]]


def measure(folds: int, errors: bool) -> None:
    examples, embedder = read_examples(), load_embedder(Settings().cache)
    vectors = [embedder.embed(example.text) for example in examples]
    splits = StratifiedKFold(folds, shuffle=True, random_state=0).split(examples, [each.sort for each in examples])
    judged: Judged = []
    seconds = 0.0
    for seen, unseen in splits:
        judge = train([examples[i] for i in seen], [vectors[i] for i in seen])
        started = time.thread_time()
        judged += [(examples[i], judge.judge(examples[i].text, vectors[i])) for i in unseen]
        seconds += time.thread_time() - started
    _report(judged)
    print(f"{seconds / len(judged) * 1000:.2f} ms of processor time to a judgement")
    for example, judgement in judged if errors else []:
        if _kept(example) != _kept(judgement):
            print(f"{example.sort} taken for {judgement.sort} ({judgement.worth:.2f}): {example.text}")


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
    measure(**vars(options.parse_args()))
