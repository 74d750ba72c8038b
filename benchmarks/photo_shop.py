"""What the photo benchmarks share: a labelled set, and a new shop that is run by its commands."""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

ROOT = Path(__file__).parent.parent


def photo_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds photos/")
    parser.add_argument("--keep-vectors", type=Path, help="a folder that saves encoding next time")
    return parser


def read_set(data: Path, name: str) -> pd.DataFrame:
    """labels.csv, with each photo's full path and a random `alias` that gives nothing away."""
    folder = data.resolve() / "photos" / name
    rows = pd.read_csv(folder / "labels.csv", dtype=str, keep_default_na=False)
    aliases = np.random.default_rng(0).permutation(len(rows))
    return rows.assign(
        image=[folder / image for image in rows["image"]], alias=[f"x{n:05}" for n in aliases]
    )


@dataclass(frozen=True)
class PhotoShop:
    folder: Path
    kept_vectors: Path | None

    def run(self, *arguments: object) -> str:
        print(f"Running {arguments[0]}", file=sys.stderr)
        kept = self.kept_vectors
        program = ["-m", "benchmarks.kept_vectors", kept.resolve()] if kept else ["manage.py"]
        environment = os.environ | {"STYLIST_DATA_DIR": str(self.folder / "shop")}
        environment |= {"STYLIST_VISION": "on", "DATABASE_URL": "", "REDIS_URL": ""}
        command = [sys.executable, *map(str, (*program, *arguments))]
        return subprocess.check_output(command, cwd=ROOT, env=environment, text=True)

    def json_lines(self, *arguments: object) -> list[dict[str, Any]]:
        return list(map(json.loads, self.run(*arguments).splitlines()))

    def disguised(self, rows: pd.DataFrame, folder: str = "queries") -> list[Path]:
        """Copies of the rows' photos, named by their aliases."""
        (self.folder / folder).mkdir(exist_ok=True)
        names = (self.folder / folder / f"{alias}.jpg" for alias in rows["alias"])
        return [shutil.copyfile(*pair) for pair in zip(rows["image"], names, strict=True)]

    def import_rows(self, rows: pd.DataFrame, columns: Iterable[str] = ()) -> None:
        """Import the photos and these columns, with the alias as SKU and, if need be, as name."""
        photos = [path.name for path in self.disguised(rows, "stock")]
        table = pd.DataFrame({"sku": rows["alias"], "name": rows["alias"], "image": photos})
        path = self.folder / "stock" / "stock.csv"
        table.assign(**{name: rows[name] for name in columns}).to_csv(path, index=False)
        self.run("import_catalog", path, "--no-download")


@contextlib.contextmanager
def new_shop(kept_vectors: Path | None) -> Iterator[PhotoShop]:
    with tempfile.TemporaryDirectory(prefix="stylist-benchmark-") as folder:
        shop = PhotoShop(Path(folder), kept_vectors)
        shop.run("migrate")
        yield shop
