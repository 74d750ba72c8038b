"""Run Stylist's own commands in a throwaway shop, and compare methods in pairs."""

import io
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

from catalog.attributes import ATTRIBUTES, split_values

MANAGE = str(Path(__file__).parent.parent / "manage.py")
OURS = "Stylist"
RESAMPLES = 5000


def stylist(shop: Path, *arguments: object, prior: str = "cohort") -> str:
    environment = os.environ | {
        "STYLIST_DATA_DIR": str(shop),
        "STYLIST_TASTE_PRIOR": prior,
        "STYLIST_VISION": "off",
    }
    environment.pop("DATABASE_URL", None)
    environment.pop("REDIS_URL", None)
    command = [sys.executable, MANAGE, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{arguments[0]} failed:\n{done.stderr}")
    return done.stdout


def attribute_features(garments: pd.DataFrame) -> sparse.csr_matrix:
    def features(garment: pd.Series) -> dict[str, float]:
        held = {attribute: split_values(garment[attribute]) for attribute in ATTRIBUTES}
        return {f"{a}={name}": 1 / len(names) for a, names in held.items() for name in names}

    rows = (features(garment) for _, garment in garments.fillna("").iterrows())
    return sparse.csr_matrix(DictVectorizer().fit_transform(rows))


def read_csv(source: Path | io.StringIO) -> pd.DataFrame:
    types = dict.fromkeys(("email", "sku", "product", *ATTRIBUTES), str)
    return pd.read_csv(source, dtype=types, keep_default_na=False, na_values=[""])


def lead_over(method: str, results: Sequence[dict[str, np.ndarray]]) -> list[str]:
    """Our lead in each mean, with a 95% interval from resampling the shoppers of each set."""
    rng = np.random.default_rng(0)
    gaps = [figures[OURS] - figures[method] for figures in results]
    draws = [gap[rng.integers(len(gap), size=(RESAMPLES, len(gap)))].mean(axis=1) for gap in gaps]
    lows, highs = np.percentile(np.mean(draws, axis=0), [2.5, 97.5], axis=0)
    leads = np.mean([gap.mean(axis=0) for gap in gaps], axis=0)
    spans = zip(leads, lows, highs, strict=True)
    return [f"{lead:+.3f} ({low:+.3f} to {high:+.3f})" for lead, low, high in spans]
