"""How many blank attributes an import fills from photos, and how many of those are right.

    python -m benchmarks.filling DATA_FOLDER

Each set's test photos are imported with no attributes: into an empty shop, and into shops that
already hold some or all of the train rows.
"""

import json
from collections.abc import Iterator

import pandas as pd

from benchmarks.measuring import print_table
from benchmarks.photo_shop import PhotoShop, new_shop, photo_arguments, read_set
from benchmarks.tagging import SCORED, are_right
from catalog.attributes import ATTRIBUTES

TEACHING = {"Empty shop": 0, "100 labelled": 100, "All train rows": None}
PRINT_FILLED = """
import json
from catalog.models import Garment
print(json.dumps({
    g.sku: {name: getattr(g, name) for name, source in g.sources.items() if source == "photo"}
    for g in Garment.objects.all()
}))
"""


def fill(shop: PhotoShop, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """What is filled in for each test row, or ""."""
    if len(train):
        shop.import_rows(train, train.columns.intersection(["name", *ATTRIBUTES]))
    shop.import_rows(test)
    filled = json.loads(shop.run("shell", "--verbosity=0", "--command", PRINT_FILLED))
    rows = [dict.fromkeys(ATTRIBUTES, "") | filled[alias] for alias in test["alias"]]
    return pd.DataFrame(rows, test.index)


def figures(name: str, test: pd.DataFrame, runs: dict[str, pd.DataFrame]) -> Iterator[dict]:
    for attribute in (*SCORED[name], *test.columns.intersection(["gender"])):
        row, labels = {"Set": name, "Attribute": attribute}, test[attribute]
        for run, filled in runs.items():
            values = filled[attribute][(labels != "") & (filled[attribute] != "")]
            right = sum(are_right(attribute, values, labels[values.index]))
            share = len(values) / (labels != "").sum()
            row[run] = f"{share:.0%}, {right / len(values):.3f}" if len(values) else "none"
        yield row


def main() -> None:
    parser = photo_arguments(__doc__)
    parser.add_argument("--sets", nargs="+", choices=SCORED, default=list(SCORED))
    options = parser.parse_args()
    table: list[dict[str, object]] = []
    for name in options.sets:
        rows = read_set(options.data, name).sort_values("alias")
        train, test = (rows[rows["split"] == split] for split in ("train", "test"))
        runs = {}
        for run, count in TEACHING.items():
            with new_shop(options.keep_vectors) as shop:
                runs[run] = fill(shop, train[:count], test)
        table += figures(name, test, runs)
    print_table(table)


if __name__ == "__main__":
    main()
