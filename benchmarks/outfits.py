"""How often a real look by MANGO's stylists outranks three copies with one garment swapped.

    python -m benchmarks.outfits DATA

It goes through `import_catalog`, `import_looks` and `score_outfits` in a fresh shop. The product
sees the outfits shuffled, and never which is real. A tie is shared and a missing score is wrong.
"""

import argparse
import io
import time
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks import synthetic
from benchmarks.outfit_speed import PROMPTS, SEARCH_HEADER, compare_searches


def run(command: str, *arguments: Any) -> str:
    from django.core.management import call_command

    output = io.StringIO()
    call_command(command, *arguments, stdout=output)
    return output.getvalue()


def credit(questions: pd.DataFrame, *options: str) -> pd.Series:
    """For each question, the real look's share of first place."""
    from django.conf import settings

    path = settings.DATA_DIR / "outfits.csv"
    questions[["skus"]].drop_duplicates().sample(frac=1, random_state=0).to_csv(path, index=False)
    answers = pd.read_csv(io.StringIO(run("score_outfits", path, *options)), index_col="skus")
    scores, question = questions["skus"].map(answers["score"]), questions["question"]
    is_first = scores == scores.groupby(question).transform("max")
    shares = (is_first & questions["real"]).groupby(question).sum() / is_first.groupby(
        question
    ).sum()
    return shares.where(scores.notna().groupby(question).all(), 0)


def has_unseen_answer(questions: pd.DataFrame, looks: pd.DataFrame) -> pd.Series:
    """Whether the garment that was swapped out of the real look is in no training look."""
    pieces = questions["skus"].str.split("|").map(set)
    shared = pieces.groupby(questions["question"]).agg(lambda sets: set.intersection(*sets))
    real = pieces[questions["real"]].set_axis(questions["question"][questions["real"]])
    return (real - shared).map(set(looks["sku"]).isdisjoint)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds photos/outfits")
    parser.add_argument("--keep-vectors", type=Path, help="a folder to reuse photo vectors from")
    options = parser.parse_args()
    folder = options.data / "photos" / "outfits"
    questions = pd.read_csv(folder / "questions.csv", dtype={"real": bool})
    unseen = has_unseen_answer(questions, pd.read_csv(folder / "looks.csv", dtype=str))

    with synthetic.throwaway_shop():
        from django.conf import settings

        from benchmarks.kept_vectors import keep_vectors
        from recommender.models import Shopper

        if options.keep_vectors:
            keep_vectors(options.keep_vectors)
        run("import_catalog", folder / "labels.csv")
        credits = {"No looks": credit(questions)}
        started = time.perf_counter()
        run("import_looks", folder / "looks.csv")
        seconds = time.perf_counter() - started
        credits["With looks"] = credit(questions)
        credits["With looks, binary codes alone"] = credit(questions, "--codes")

        print(f"| Real look first | All {len(unseen)} | Right answer unseen ({unseen.sum()}) |")
        print("|---|---|---|")
        for name, shares in credits.items():
            print(f"| {name} | {shares.mean():.3f} | {shares[unseen].mean():.3f} |")
        vision = "on" if settings.STYLIST_VISION else "off"
        print(f"\nVision was {vision}. `import_looks`, with training, took {seconds:.0f} s.\n")
        synthetic.add_shoppers(20)
        shoppers = Shopper.objects.exclude(departments="menswear")
        print(f"{SEARCH_HEADER}\n{compare_searches(shoppers, PROMPTS)}")


if __name__ == "__main__":
    main()
