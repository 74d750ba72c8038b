"""How well attributes are read from a name and a description alone, on H&M's labelled garments."""

import argparse
import tempfile
from pathlib import Path

from catalog.attributes import ATTRIBUTES, split_values
from catalog.formats.catalogue_file import read_catalogue
from catalog.language import Lexicon
from core.tables.frames import read_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds photos/hm/labels.csv")
    parser.add_argument("--split", choices=("train", "test"), default="test")
    options = parser.parse_args()

    labels = read_table(options.data / "photos/hm/labels.csv")
    labels = labels[labels["split"] == options.split]
    lexicon = Lexicon()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "words.csv")
        labels[["sku", "name", "description"]].to_csv(path, index=False)
        read = {d.sku: d.attributes for d in read_catalogue(path, lexicon=lexicon).drafts}

    print("| Attribute | Filled, of all rows | Labelled rows | Coverage | Precision | Right |")
    print("|---|---:|---:|---:|---:|---:|")
    for attribute in ATTRIBUTES:
        answers = {sku: split_values(read.get(sku, {}).get(attribute, "")) for sku in labels["sku"]}
        filled = sum(map(bool, answers.values())) / len(answers)
        # Only the first value counts, and only if it is the label or a synonym of it.
        marks = [
            answers[sku][0] == (lexicon.canonical(attribute, label) or label)
            if answers[sku]
            else None
            for sku, label in zip(labels["sku"], labels.get(attribute, ()), strict=False)
            if label
        ]
        answered, right = len(marks) - marks.count(None), marks.count(True)
        shares = (share(answered, len(marks)), share(right, answered), share(right, len(marks)))
        print(f"| {attribute} | {filled:.1%} | {len(marks)} | {' | '.join(shares)} |")


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "–"


if __name__ == "__main__":
    main()
