"""How well `tag_photos` names the attributes of photos that the shop has never seen.

    python -m benchmarks.tagging DATA_FOLDER

Each set's test photos are tagged in an empty shop, and again after importing its train rows.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measuring import print_table
from benchmarks.photo_shop import new_shop, photo_arguments, read_set
from catalog.attributes import ATTRIBUTES, split_values
from catalog.language import Lexicon
from catalog.language.attribute_cells import CellReader

SCORED = {
    "hm": ("item", "style", "colour", "keyword", "sleeve", "material"),
    "myntra": ("style", "colour", "occasion"),
    "phone": ("style",),
}


def are_right(attribute: str, values: Iterable[str], labels: Iterable[str]) -> list[bool]:
    """For each label that is given, whether the value is that label as an import would spell it."""
    cells = CellReader(Lexicon())
    return [
        cells.read(attribute, value) in split_values(cells.read(attribute, label))
        for value, label in zip(values, labels, strict=True)
        if label
    ]


def accuracy(attribute: str, test: pd.DataFrame, lines: list[dict[str, Any]]) -> float:
    values = (line["attributes"].get(attribute, {}).get("value", "") for line in lines)
    return float(np.mean(are_right(attribute, values, test[attribute])))


def figures(name: str, test: pd.DataFrame, runs: dict[str, list]) -> Iterator[dict[str, object]]:
    scores = {run: [accuracy(a, test, lines) for a in SCORED[name]] for run, lines in runs.items()}
    for index, attribute in enumerate(SCORED[name]):
        row = {"Set": name, "Attribute": attribute, "Photos": (test[attribute] != "").sum()}
        yield row | {run: scores[run][index] for run in runs}
    if len(SCORED[name]) > 1:
        yield {"Set": name, "Attribute": "**mean**"} | {run: np.mean(scores[run]) for run in runs}


def main() -> None:
    parser = photo_arguments(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SCORED, default=list(SCORED))
    options = parser.parse_args()
    table = []
    for name in options.sets:
        rows = read_set(options.data, name)
        train, test = (rows[rows["split"] == split] for split in ("train", "test"))
        with new_shop(options.keep_vectors) as shop:
            photos = shop.disguised(test)
            runs = {"Empty shop": shop.json_lines("tag_photos", *photos)}
            shop.import_rows(train, rows.columns.intersection(["name", *ATTRIBUTES]))
            runs["Trained"] = shop.json_lines("tag_photos", *photos)
        table += figures(name, test, runs)
    print_table(table)


if __name__ == "__main__":
    main()
