"""How well each method ranks garments that nobody has seen, on real people's choices.

    python -m benchmarks.taste DATA_FOLDER

Each folder under DATA_FOLDER/taste has garments.csv, shoppers.csv, signup.csv to learn from and
arrivals.csv to rank. Stylist runs by its own commands, in a new shop that never sees the answers.
"""

import argparse
import io
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from lightfm import LightFM
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

from benchmarks.shop_commands import OURS, attribute_features, lead_over, read_csv, stylist

FORGET_THE_FIT = "TasteFit.objects.all().delete()"


class TasteSet(NamedTuple):
    folder: Path
    garments: pd.DataFrame
    shoppers: pd.DataFrame
    signup: pd.DataFrame
    questions: pd.DataFrame  # arrivals.csv without its answers


def run_stylist(data: TasteSet, scratch: Path) -> dict[str, np.ndarray]:
    shop, likes_shop = scratch / "shop", scratch / "likes-shop"
    questions, likes = scratch / "questions.csv", scratch / "likes.csv"
    data.questions.to_csv(questions, index=False)
    data.signup[data.signup["liked"] == 1].to_csv(likes, index=False)

    def score(shop: Path, prior: str = "cohort") -> np.ndarray:
        answers = read_csv(io.StringIO(stylist(shop, "score", questions, prior=prior)))
        return data.questions.merge(answers.drop_duplicates(), how="left")["score"].to_numpy(float)

    stylist(shop, "migrate")
    stylist(shop, "import_catalog", data.folder / "garments.csv", "--no-download")
    stylist(shop, "import_shoppers", data.folder / "shoppers.csv")
    shutil.copytree(shop, likes_shop)
    stylist(shop, "import_feedback", data.folder / "signup.csv")
    stylist(likes_shop, "import_feedback", likes)
    scores = {
        "Add-one naive Bayes": score(shop, "even"),
        OURS: score(shop),
        "Stylist, likes only": score(likes_shop),
    }
    # Without a fit, each shopper is scored as if they were the only one.
    stylist(shop, "shell", "--command", FORGET_THE_FIT)
    return scores | {"Stylist, first shopper": score(shop)}


def positions(data: TasteSet, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return (
        pd.Index(data.shoppers["email"]).get_indexer(rows["email"]).astype(np.int32),
        pd.Index(data.garments["sku"]).get_indexer(rows["sku"]).astype(np.int32),
    )


def run_popularity(data: TasteSet) -> np.ndarray:
    """The same for everyone: the sum of each value's smoothed log like rate, against the mean."""
    features = attribute_features(data.garments)
    seen, liked = features[positions(data, data.signup)[1]], data.signup["liked"].to_numpy()
    rates = (liked @ seen + 20 * liked.mean()) / (np.ones(len(liked)) @ seen + 20)
    return (features @ np.log(rates / liked.mean()))[positions(data, data.questions)[1]]


def run_lightfm(data: TasteSet) -> np.ndarray:
    """WARP, 32 factors, 30 epochs, L2 1e-4, with attribute, age and gender features."""
    people = [
        {"id": email, "gender": gender, "decade": str(age // 10)}
        for email, gender, age in data.shoppers[["email", "gender", "age"]].itertuples(index=False)
    ]
    features = {
        "user_features": sparse.csr_matrix(DictVectorizer().fit_transform(people)),
        "item_features": attribute_features(data.garments),
    }
    likes = positions(data, data.signup[data.signup["liked"] == 1])
    shape = len(data.shoppers), len(data.garments)
    model = LightFM(32, loss="warp", item_alpha=1e-4, user_alpha=1e-4, random_state=0)
    model.fit(sparse.coo_matrix((np.ones(len(likes[0])), likes), shape), epochs=30, **features)
    return model.predict(*positions(data, data.questions), **features)


def measure(arrivals: pd.DataFrame, scores: np.ndarray) -> np.ndarray:
    """(shoppers, 2): AUC, and whether the top pick is liked. Ties share; no score is wrong."""
    wrong = np.where(arrivals["liked"] == 1, -np.inf, np.inf)
    rows = arrivals.assign(score=np.where(np.isnan(scores), wrong, scores))
    figures = []
    for _, own in rows.groupby("email"):
        score, liked = own["score"].to_numpy(), own["liked"].to_numpy() == 1
        if liked.any() and not liked.all():
            likes, others = score[liked, None], score[~liked]
            auc = (likes > others).mean() + (likes == others).mean() / 2
            figures.append((auc, liked[score == score.max()].mean()))
    return np.array(figures)


def run_set(folder: Path) -> dict[str, np.ndarray]:
    print(f"Running {folder.name}", file=sys.stderr)
    names = ("garments", "shoppers", "signup", "arrivals")
    garments, shoppers, signup, arrivals = (read_csv(folder / f"{name}.csv") for name in names)
    data = TasteSet(folder, garments, shoppers, signup, arrivals[["email", "sku"]])
    scores = {
        "Chance": np.zeros(len(arrivals)),
        "Attribute popularity": run_popularity(data),
        "LightFM": run_lightfm(data),
    }
    with tempfile.TemporaryDirectory() as scratch:
        scores |= run_stylist(data, Path(scratch))
    return {method: measure(arrivals, scored) for method, scored in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds taste/")
    data = parser.parse_args().data.resolve()
    folders = sorted(path.parent for path in data.glob("taste/*/signup.csv"))
    if not folders:
        parser.error(f"There is no taste/*/signup.csv under {data}.")
    results = [run_set(folder) for folder in folders]

    names = [folder.name for folder in folders]
    header = ["AUC / top pick", *names, "Mean", "Stylist's lead in AUC", "In top pick"]
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for method in results[0]:
        means = [figures[method].mean(axis=0) for figures in results]
        cells = [f"{auc:.3f} / {top:.3f}" for auc, top in (*means, np.mean(means, axis=0))]
        leads = ["", ""] if method == OURS else lead_over(method, results)
        print("| " + " | ".join([method, *cells, *leads]) + " |")


if __name__ == "__main__":
    main()
