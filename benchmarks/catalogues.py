"""Read real shop exports with no mapping, and compare their product counts with the true ones."""

import argparse
import re
import sys
from pathlib import Path

from catalog.formats.catalogue_file import read_catalogue
from catalog.language import Lexicon
from catalog.language.hints import ADULT


def true_counts(data: Path) -> dict[Path, int]:
    """From the README's table, whose rows start "| folder/file, other file | source | count |"."""
    counts = {}
    rows = re.findall(
        r"^\| (\w+)/(.+?) \|.*?\| ([\d,]+) \|", (data / "README.md").read_text(), re.M
    )
    for folder, names, count in rows:
        for name in names.split(", "):
            counts[data / "catalogues" / folder / name] = int(count.replace(",", ""))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds README.md and catalogues/")
    counts = true_counts(parser.parse_args().data)

    print("| File | Read as | Products | True | Garments | Adult | With an item | Rows left out |")
    print("|---|---|---:|---:|---:|---:|---:|---:|")
    all_right = bool(counts)
    for path, true_count in counts.items():
        reading = read_catalogue(path, lexicon=Lexicon())
        adult = [draft for draft in reading.drafts if draft.audience == ADULT]
        with_item = sum("item" in draft.attributes for draft in adult)
        figures = (reading.product_count, true_count, len(reading.drafts), len(adult), with_item)
        cells = " | ".join(f"{figure:,}" for figure in (*figures, len(reading.problems)))
        print(f"| {path.parent.name}/{path.name} | {reading.format} | {cells} |")
        all_right &= reading.product_count == true_count
    if not all_right:
        sys.exit("A product count is wrong, or the README lists no files.")


if __name__ == "__main__":
    main()
