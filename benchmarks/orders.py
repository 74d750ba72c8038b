"""How many of a shop's real customers went on to buy one of their six picks.

    python -m benchmarks.orders DATA_FOLDER

Each folder under DATA_FOLDER/orders has garments.csv, shoppers.csv, orders.csv to learn from and
later.csv to foretell. Stylist runs by its own commands, in a new shop that never sees the answers.
"""

import argparse
import io
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from lightfm import LightFM
from scipy import sparse

from benchmarks.measuring import print_table
from benchmarks.shop_commands import OURS, attribute_features, lead_over, read_csv, stylist

PICKS = 6


class OrderSet:
    """Scores are (customers asked about, garments)."""

    def __init__(self, folder: Path, asked: pd.Series) -> None:
        self.folder, self.asked = folder, asked
        self.garments, self.orders = (read_csv(folder / f"{n}.csv") for n in ("garments", "orders"))
        dates = pd.to_datetime(self.orders["date"])
        self.ages = (dates.max() - dates).dt.days.to_numpy()
        buyers, emails = pd.factorize(self.orders["email"])
        self.rows = pd.Index(self.garments["sku"]).get_indexer(self.orders["sku"])
        self.buyers_asked = emails.get_indexer(asked)
        shape = len(emails), len(self.garments)
        lines = sparse.csr_matrix((np.ones(len(buyers), np.float32), (buyers, self.rows)), shape)
        self.bought = lines.sign()


def best_sellers(data: OrderSet) -> np.ndarray:
    """By buyers, so that one customer's many lines count once."""
    return data.bought.getnnz(axis=0)


def trending(data: OrderSet) -> np.ndarray:
    """Sales that halve every tenth of the span, or every two days if that is longer."""
    half_life = max(data.ages.max() / 10, 2)
    return np.bincount(data.rows, np.exp2(-data.ages / half_life), len(data.garments))


def bought_together(data: OrderSet) -> np.ndarray:
    """Summed counts of pairs. Best sellers break ties."""
    pairs = data.bought[data.buyers_asked] @ (data.bought.T @ data.bought)
    return pairs.toarray() + best_sellers(data) / (len(data.rows) + 1)


def als(data: OrderSet) -> np.ndarray:
    """64 factors, regularisation 50, alpha 20."""
    model = AlternatingLeastSquares(64, regularization=50, alpha=20, random_state=0)
    model.fit(data.bought, show_progress=False)
    return model.user_factors[data.buyers_asked] @ model.item_factors.T


def lightfm(data: OrderSet) -> np.ndarray:
    """WARP, 32 factors, 15 epochs, with each garment's id and attributes."""
    ids = sparse.identity(len(data.garments))
    features = sparse.hstack([ids, attribute_features(data.garments)], "csr", np.float32)
    model = LightFM(32, loss="warp", random_state=0)
    model.fit(data.bought.tocoo(), item_features=features, epochs=15)
    biases, garments = model.get_item_representations(features)
    return model.user_embeddings[data.buyers_asked] @ garments.T + biases


PEERS: dict[str, Callable[[OrderSet], np.ndarray]] = {
    "Best sellers": best_sellers,
    "Trending": trending,
    "Bought together": bought_together,
    "implicit's ALS": als,
    "LightFM": lightfm,
}


def top_six(data: OrderSet, scores: np.ndarray) -> pd.DataFrame:
    """Garments in stock, of different products, and of none that the customer has."""
    scores = np.broadcast_to(scores, (len(data.asked), len(data.garments)))
    products, skus = pd.factorize(data.garments["product"])[0], data.garments["sku"].to_numpy()
    in_stock, picks = data.garments["stock"].to_numpy() > 0, []
    for email, buyer, own in zip(data.asked, data.buyers_asked, scores, strict=True):
        is_new = ~np.isin(products, products[data.bought[buyer].indices])
        left = np.where(in_stock & is_new, own, -np.inf)
        for _ in range(PICKS):
            picks.append((email, skus[best := left.argmax()]))
            left[products == products[best]] = -np.inf
    return pd.DataFrame(picks, columns=["email", "sku"])


def run_stylist(data: OrderSet, scratch: Path) -> pd.DataFrame:
    shop, orders, asked = scratch / "shop", scratch / "orders.csv", scratch / "asked.csv"
    yesterday = pd.Timestamp.now("UTC").normalize() - pd.Timedelta(days=1)
    dates = yesterday - pd.to_timedelta(data.ages, "D")
    data.orders.assign(date=dates.strftime("%Y-%m-%d")).to_csv(orders, index=False)
    data.asked.to_csv(asked, index=False)
    stylist(shop, "migrate")
    stylist(shop, "import_catalog", data.folder / "garments.csv", "--no-download")
    stylist(shop, "import_shoppers", data.folder / "shoppers.csv")
    stylist(shop, "import_feedback", orders)
    return read_csv(io.StringIO(stylist(shop, "suggest", asked, "--count", PICKS)))


def bought_one(data: OrderSet, picks: pd.DataFrame, later: pd.DataFrame) -> np.ndarray:
    """(customers, 1): whether they bought a picked product, in any colour. No picks is a miss."""
    products = data.garments[["sku", "product"]]
    picked, bought = (rows[["email", "sku"]].merge(products) for rows in (picks, later))
    hits = picked.merge(bought, on=["email", "product"])["email"]
    return data.asked.isin(hits).to_numpy(float)[:, None]


def run_set(folder: Path) -> tuple[dict[str, np.ndarray], dict[str, int]]:
    """Each method's hits, and how many different garments it picked."""
    print(f"Running {folder.name}", file=sys.stderr)
    later = read_csv(folder / "later.csv")
    data = OrderSet(folder, later["email"].drop_duplicates())
    picks = {name: top_six(data, peer(data)) for name, peer in PEERS.items()}
    with tempfile.TemporaryDirectory() as scratch:
        picks[OURS] = run_stylist(data, Path(scratch))
    hits = {method: bought_one(data, own, later) for method, own in picks.items()}
    return hits, {method: own["sku"].nunique() for method, own in picks.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds orders/")
    data = parser.parse_args().data.resolve()
    folders = sorted(path.parent for path in data.glob("orders/*/later.csv"))
    if not folders:
        parser.error(f"There is no orders/*/later.csv under {data}.")
    results = {folder.name: run_set(folder) for folder in folders}
    every_set = [hits for hits, _ in results.values()]

    rows: list[dict[str, object]] = []
    for method in (*PEERS, OURS):
        shares = {name: float(hits[method].mean()) for name, (hits, _) in results.items()}
        row = {"Bought one of six": method, **shares, "Mean": np.mean(list(shares.values()))}
        row["Stylist's lead"] = "" if method == OURS else lead_over(method, every_set)[0]
        for name, (hits, garments) in results.items():
            row[f"Lead, {name}"] = "" if method == OURS else lead_over(method, [hits])[0]
            row[f"Garments picked, {name}"] = f"{garments[method]:,}"
        rows.append(row)
    print_table(rows)


if __name__ == "__main__":
    main()
