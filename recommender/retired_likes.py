"""What shoppers liked or bought among garments that were retired too long ago to be in memory.

Those are read with each shopper's history. They teach attributes, departments and sizes.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse

from catalog.attributes import ATTRIBUTES, split_values
from catalog.garment_table import read_garments
from catalog.snapshot import Snapshot
from core.arrays import Indices, positions_in, sums_by
from recommender.taste.assortment import BOTH, MENSWEAR, WOMENSWEAR
from recommender.taste.history import LIKED, Profiles, RetiredLikes
from recommender.taste.model import Settings


def with_retired(
    profiles: Profiles, shoppers: Indices, feedback: np.ndarray, rows: Indices, snapshot: Snapshot
) -> Profiles:
    """For each entry of `feedback`, `shoppers` has its place in `profiles` and `rows` its row."""
    counts = (rows < 0) & ((feedback["verdict"] == LIKED) | ~np.isnan(feedback["bought_on"]))
    chunks = read_garments(np.unique(feedback["garment"][counts]), ATTRIBUTES)
    if not (garments := sorted(row for chunk in chunks for row in chunk)):
        return profiles
    ids, *columns = zip(*garments, strict=True)
    cells = dict(zip(ATTRIBUTES, columns, strict=True))
    latest = np.full(len(profiles), -np.inf)
    np.maximum.at(latest, shoppers, feedback["day"])

    places = positions_in(np.array(ids), feedback["garment"])
    counts &= places >= 0
    shoppers, feedback, places = shoppers[counts], feedback[counts], places[counts]
    fading = np.exp2((feedback["day"] - latest[shoppers]) / Settings.half_life)
    weights = (fading * (feedback["verdict"] == LIKED)).astype(np.float32)
    likes = sparse.csr_array((weights, (shoppers, places)), shape=(len(profiles), len(ids)))
    retired = RetiredLikes(
        counts=likes.sum(axis=1),
        values=(likes @ snapshot.matrix_of([row[1:] for row in garments])).tocsr(),
        sizes=_sizes(len(profiles), shoppers, feedback, np.array(cells["item"])[places]),
    )
    departments = _departments(profiles, shoppers, np.array(cells["gender"])[places])
    return replace(profiles, departments=departments, retired=retired)


def _sizes(count: int, shoppers: Indices, feedback: np.ndarray, items: np.ndarray) -> np.ndarray:
    sizes = RetiredLikes.none(count, 0).sizes
    for n in np.flatnonzero(~np.isnan(feedback["bought_on"]) & (feedback["size"] != "")):
        for item in split_values(items[n])[:1]:
            sizes[shoppers[n]] += ((item, feedback["size"][n], feedback["bought_on"][n]),)
    return sizes


def _departments(profiles: Profiles, shoppers: Indices, genders: np.ndarray) -> Indices:
    """Departments by these garments. `History.with_departments` may overrule them."""
    womens, mens = (sums_by(shoppers, genders == g, len(profiles)) > 0 for g in ("Female", "Male"))
    return np.select(
        [profiles.chose_departments, womens & mens, womens, mens],
        [profiles.departments, BOTH, WOMENSWEAR, MENSWEAR],
        profiles.departments,
    )
