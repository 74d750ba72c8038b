"""How often a real look by MANGO's stylists outranks three copies with one garment swapped.

    python -m benchmarks.outfits DATA

It goes through `import_catalog`, `import_looks` and `score_outfits` in a fresh shop. The product
sees the outfits shuffled, and never which is real. A tie is shared and a missing score is wrong.
The model is then cross-validated on splits of the training looks, beside plain CCA.
"""

import io
import time
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import synthetic
from benchmarks.look_splits import plain_cca, splits_of
from benchmarks.measuring import print_table
from benchmarks.outfit_speed import PROMPTS, SEARCH_HEADER, compare_searches
from benchmarks.photo_shop import photo_arguments

CCA_RIDGES = (10, 30, 100)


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


def cross_validate(looks: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The mean share right for each kind of split. The peer gets its best ridge on each split."""
    from catalog.models import Garment
    from recommender.outfits.described_garments import describe_garments
    from recommender.outfits.matching.compatibility import Model
    from recommender.outfits.matching.pairing import TrainingLook

    ids, garments, _ = describe_garments(Garment.objects.values_list("pk", flat=True))

    def vectors_after(taught: list[list[int]]) -> np.ndarray:
        model = Model.fit(garments, ids, list(map(TrainingLook, taught)))
        return model.place(garments, ids).vectors

    skus, item_names = zip(*Garment.objects.order_by("pk").values_list("sku", "item"), strict=True)
    items, photos = pd.factorize(pd.Series(item_names))[0], garments.photos.astype(np.float32)
    seasons = np.array([int(sku[0]) for sku in skus])  # MANGO's references begin with the season.
    rows = looks["sku"].map({sku: row for row, sku in enumerate(skus)})
    untaught, results = vectors_after([]), []
    for split in splits_of(list(rows.groupby(looks["look"]).agg(list)), items, seasons, seed=seed):
        taught = vectors_after(split.taught)
        peers = (plain_cca(photos, items, split.taught, ridge) for ridge in CCA_RIDGES)
        results.append(
            {
                "Split": split.kind,
                "No looks": split.share_right(untaught),
                "Plain CCA": max(map(split.share_right, peers)),
                "Stylist": split.share_right(taught),
            }
        )
    return pd.DataFrame(results).groupby("Split", sort=False, as_index=False).mean()


def main() -> None:
    parser = photo_arguments(__doc__)
    parser.add_argument("--seed", type=int, default=2, help="0 and 1 chose the settings")
    options = parser.parse_args()
    folder = options.data / "photos" / "outfits"
    questions = pd.read_csv(folder / "questions.csv", dtype={"real": bool})
    looks = pd.read_csv(folder / "looks.csv", dtype=str)
    unseen = has_unseen_answer(questions, looks)

    with synthetic.throwaway_shop():
        from benchmarks.kept_vectors import keep_vectors
        from catalog.vision.encoder import is_available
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

        columns = (
            "Real look first",
            f"All {len(unseen)} questions",
            f"Right answer unseen ({unseen.sum()})",
        )
        rows = ((name, shares.mean(), shares[unseen].mean()) for name, shares in credits.items())
        print_table([dict(zip(columns, row, strict=True)) for row in rows])
        vision = "on" if is_available() else "off"
        print(f"Vision was {vision}. `import_looks`, with training, took {seconds:.0f} s.\n")
        print_table(cross_validate(looks, options.seed).to_dict("records"))
        synthetic.add_shoppers(20)
        shoppers = Shopper.objects.exclude(departments="menswear")
        print(f"{SEARCH_HEADER}\n{compare_searches(shoppers, PROMPTS[::3])}")


if __name__ == "__main__":
    main()
