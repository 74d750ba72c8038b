"""How well `tag_photos` names the attributes of photos that the shop has never seen.

    python -m benchmarks.tagging DATA_FOLDER

Each set's test photos are tagged in an empty shop, and again after importing its train rows.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measuring import print_table
from benchmarks.photo_shop import new_shop, photo_arguments, read_set
from catalog.attributes import ATTRIBUTES, split_values
from catalog.language import Lexicon
from catalog.language.attribute_cells import CellReader
from catalog.vision.tagging.tagger import SURE

SCORED = {
    "hm": ("item", "style", "colour", "keyword", "sleeve", "material"),
    "myntra": ("style", "colour", "occasion"),
    "phone": ("style",),
}
NO_ANSWER = {"value": "", "confidence": 0}


def judge(rows: pd.DataFrame, lines: list[dict[str, Any]], attribute: str) -> pd.DataFrame:
    """For each labelled row, whether the tag is its label as an import would spell it."""
    cells, tags = CellReader(Lexicon()), (line["attributes"] for line in lines)
    verdicts = []
    for label, tag in zip(
        rows[attribute], (t.get(attribute, NO_ANSWER) for t in tags), strict=True
    ):
        if label:
            wanted = split_values(cells.read(attribute, label))
            verdicts.append(
                (cells.read(attribute, tag["value"]) in wanted, tag["confidence"] >= SURE)
            )
    return pd.DataFrame(verdicts, columns=["right", "filled"])


def figures(name: str, test: pd.DataFrame, runs: dict[str, list]) -> Iterator[dict[str, object]]:
    verdicts = {run: [judge(test, lines, a) for a in SCORED[name]] for run, lines in runs.items()}
    for index, attribute in enumerate(SCORED[name]):
        row: dict[str, object] = {"Set": name, "Attribute": attribute}
        for run, judged in verdicts.items():
            right, filled = judged[index]["right"], judged[index]["filled"]
            precision = f"{right[filled].mean():.3f}" if filled.any() else "none"
            row |= {"Photos": len(right), f"{run}: accuracy": right.mean()}
            row[f"{run}: filled, right"] = f"{filled.mean():.0%}, {precision}"
        yield row
    if len(SCORED[name]) > 1:
        yield {"Set": name, "Attribute": "**mean**"} | {
            f"{run}: accuracy": np.mean([one["right"].mean() for one in judged])
            for run, judged in verdicts.items()
        }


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
