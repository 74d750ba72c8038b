"""Whether attributes filled from photos, and photo vectors themselves, improve suggestions.

    python -m benchmarks.photo_suggestions DATA_FOLDER

Only H&M has both shoppers and photos, and only for some garments. So this ranks just the arrivals
of taste/hm that have a photo in photos/hm. The tagger also learns from the other train rows.
"""

import io
from pathlib import Path

import numpy as np
import pandas as pd
from django.conf import settings
from django.core.management import call_command
from django.test import override_settings

from benchmarks.kept_vectors import keep_vectors
from benchmarks.measuring import print_table
from benchmarks.photo_shop import PhotoShop, photo_arguments, read_set
from benchmarks.shop_commands import read_csv
from benchmarks.synthetic import throwaway_shop
from benchmarks.taste import measure
from catalog.attributes import ATTRIBUTES

FILE, BARE = "The file's attributes", "No attributes"
LOOKS_WEIGHTS = (1, 3)  # log-odds for a cosine of one, after the mean photo is taken away


def stock_the_shop(taste: Path, photos: pd.DataFrame, arrivals: pd.DataFrame) -> None:
    garments = read_csv(taste / "garments.csv")
    arriving_names = photos.loc[photos["sku"].isin(arrivals["sku"]), "name"]
    teachers = photos.query("split == 'train'")
    teachers = teachers[
        ~teachers["sku"].isin(garments["sku"]) & ~teachers["name"].isin(arriving_names)
    ]
    table = pd.concat([garments, teachers[teachers.columns.intersection(garments.columns)]])
    pictured = photos[photos["sku"].isin(table["sku"])]
    files = PhotoShop(settings.DATA_DIR, None).disguised(pictured, "stock")
    image_of = dict(zip(pictured["sku"], (file.name for file in files), strict=True))
    path = files[0].with_name("stock.csv")
    table.assign(image=table["sku"].map(image_of)).to_csv(path, index=False)
    with override_settings(STYLIST_VISION=False):
        call_command("import_catalog", path, "--no-download")
    call_command("import_shoppers", taste / "shoppers.csv")
    call_command("import_feedback", taste / "signup.csv")


def score(arrivals: pd.DataFrame) -> np.ndarray:
    questions, path = arrivals[["email", "sku"]], settings.DATA_DIR / "questions.csv"
    questions.to_csv(path, index=False)
    call_command("score", path, stdout=(answers := io.StringIO()))
    scores = read_csv(io.StringIO(answers.getvalue())).drop_duplicates()
    return questions.merge(scores, how="left")["score"].to_numpy(float)


def score_each_way(arrivals: pd.DataFrame) -> dict[str, tuple[np.ndarray, str]]:
    """Each way's scores, and the way to compare it with."""
    from catalog.models import Garment
    from catalog.vision.indexer import index_catalogue

    ways = {FILE: (score(arrivals), FILE)}
    index_catalogue()
    ways["The file's, with blanks filled from photos"] = (score(arrivals), FILE)
    arriving = Garment.objects.filter(sku__in=set(arrivals["sku"]))
    arriving.update(sources={}, **dict.fromkeys(ATTRIBUTES, ""))
    ways[BARE] = (score(arrivals), BARE)
    index_catalogue()
    return ways | {"All filled from photos": (score(arrivals), BARE)}


def likeness_to_likes(arrivals: pd.DataFrame, signup: pd.DataFrame) -> np.ndarray:
    """Each arrival's cosine with the mean photo of its shopper's likes, or NaN if none has one."""
    from catalog.models import Garment
    from catalog.vision.vectors import current_vectors

    vectors = current_vectors()
    centred = vectors.matrix[vectors.known] - vectors.matrix[vectors.known].mean(axis=0)
    sku_of = dict(Garment.objects.values_list("pk", "sku"))
    skus = [sku_of[pk] for pk in vectors.snapshot.ids[vectors.known]]
    looks = pd.DataFrame(centred / np.linalg.norm(centred, axis=1, keepdims=True), skus)
    likes = signup[(signup["liked"] == 1) & signup["sku"].isin(skus)]
    tastes = looks.loc[likes["sku"]].groupby(likes["email"].to_numpy()).mean()
    pairs = tastes.reindex(arrivals["email"]).to_numpy() * looks.loc[arrivals["sku"]].to_numpy()
    return pairs.sum(axis=1)


def compare(
    way: str, arrivals: pd.DataFrame, scores: np.ndarray, base: np.ndarray
) -> dict[str, object]:
    """AUC, and its change with a 95% interval from resampling shoppers."""
    auc = measure(arrivals, scores)[:, 0]
    gains = auc - measure(arrivals, base)[:, 0]
    draws = np.random.default_rng(0).choice(gains, (5000, len(gains))).mean(axis=1)
    low, high = np.percentile(draws, [2.5, 97.5])
    change = f"{gains.mean():+.3f} ({low:+.3f} to {high:+.3f})" if gains.any() else ""
    return {"Arrivals described by": way, "Shoppers": len(auc), "AUC": auc.mean(), "Change": change}


def main() -> None:
    options = photo_arguments(__doc__).parse_args()
    taste, photos = options.data / "taste" / "hm", read_set(options.data, "hm")
    arrivals = read_csv(taste / "arrivals.csv")
    arrivals = arrivals[arrivals["sku"].isin(photos["sku"])].reset_index(drop=True)
    with throwaway_shop():
        if options.keep_vectors:
            keep_vectors(options.keep_vectors)
        stock_the_shop(taste, photos, arrivals)
        ways = score_each_way(arrivals)
        alike = likeness_to_likes(arrivals, read_csv(taste / "signup.csv"))
    table = [compare(way, arrivals, scores, ways[base][0]) for way, (scores, base) in ways.items()]
    known = ~np.isnan(alike)
    base = ways[FILE][0][known]
    for weight in (0, *LOOKS_WEIGHTS):
        way = f"The file's, plus {weight} × likeness to liked photos"
        table.append(compare(way, arrivals[known], base + weight * alike[known], base))
    print_table(table)


if __name__ == "__main__":
    main()
