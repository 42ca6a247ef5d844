"""Posts a labelled set's conversations, asks its follow-ups, and counts the faults."""

import argparse

from benchmarks.workplace.company import company
from benchmarks.workplace.labels import SETS, halves
from benchmarks.workplace.scoring import Score, Scorer

HELD_OUT = "blind"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=sorted(path.parent.name for path in SETS.glob("*/en.yaml")))
    parser.add_argument("--show", action="store_true", help="print each fault")
    asked = parser.parse_args()
    if asked.show and asked.set == HELD_OUT:
        parser.error("the faults of the held-out set are not shown, so that nothing is tuned on it")
    scores = {language: Score() for language in halves(asked.set)}
    with company(asked.set) as tenant:
        for language, half in halves(asked.set).items():
            Scorer(tenant, half, scores[language]).run()
    measures = sorted({measure for score in scores.values() for measure in score.out_of})
    for measure in measures * asked.show:
        for case in (case for score in scores.values() for case in score.faults[measure]):
            print(f"{measure}: {case}")
    for measure in measures:
        counts = {language: (len(each.faults[measure]), each.out_of[measure]) for language, each in scores.items()}
        faults, total = map(sum, zip(*counts.values(), strict=True))
        by_language = ", ".join(f"{language} {n} of {of}" for language, (n, of) in counts.items())
        print(f"{measure:42} {faults:3} of {total:3}  {faults / total:6.1%}   ({by_language})")


main()
