"""How often `search` finds the right garments, in a shop that has nothing but their photos.

python -m benchmarks.search_quality DATA_FOLDER
"""

from pathlib import Path

import numpy as np

from benchmarks.measuring import print_table
from benchmarks.photo_shop import new_shop, photo_arguments, read_set

COUNT = 10
# A request, and the pattern that marks a breach of it in H&M's own labels and text.
REFUSALS = {
    "shoes, no heels": r"heeled|wedge|(?:block|covered) heels|heel (?:approx. )?(?:[4-9]|1\d)",
    "blue trousers, no jeans": "jeans",
    "jacket no hood": r"\bhood",
    "sweatshirt without a hood": r"\bhood",
    "summer clothes, no dresses, skirts or shorts": r"^(?:dress|skirt|shorts) ",
    "top, no black, red or pink": r"^\S+(?: \S+)? (?:black|red|pink) ",
    "nautical top, no stripes": r"stripe",
    "dress with no belt": r"\bbelt\b",
    "blouse, no ruffles or frills": r"ruffle|frill|flounce",
    "blouse without puff sleeves": r"puff sleeves",
    "dress, no long sleeves": r"long(?:,? \w+)?[ -]sleeve",
    "jumper, no roll neck": r"polo.neck|turtleneck|roll.neck",
}
DESCRIBING = ("name", "description", "gender", "item", "style", "keyword", "colour", "sleeve")


def by_words(data: Path, kept_vectors: Path | None) -> list[dict[str, object]]:
    """Ask for each "colour style" that ten garments have. A missing result counts as wrong."""
    rows = read_set(data, "hm")
    described = rows[(rows["colour"] != "") & (rows["style"] != "")]
    wording = (described["colour"] + " " + described["style"]).str.lower()
    matches = described.groupby(wording)["alias"].agg(set)
    matches = matches[matches.map(len) >= COUNT]
    with new_shop(kept_vectors) as shop:
        shop.import_rows(rows)
        lines = shop.json_lines("search", *(f"--text={query}" for query in matches.index))
    hits = [len(right & set(line["skus"])) for right, line in zip(matches, lines, strict=True)]
    precision = np.array(hits) / COUNT
    measures = {
        "words: precision@10": precision,
        "the same, every other query (used to choose settings)": precision[::2],
        "the same, the rest (held out)": precision[1::2],
    }
    return table_rows("hm", measures)


def by_photo(data: Path, kept_vectors: Path | None) -> list[dict[str, object]]:
    """The main views are the catalogue, and every other view is a query."""
    rows = read_set(data, "views")
    stock, queries = rows[rows["view"] == "main"], rows[rows["view"] != "main"]
    with new_shop(kept_vectors) as shop:
        shop.import_rows(stock)
        lines = shop.json_lines("search", *(f"--photo={path}" for path in shop.disguised(queries)))
    sku_of = dict(zip(stock["alias"], stock["sku"], strict=True))
    found = [[sku_of[alias] for alias in line["skus"]] for line in lines]
    pairs = list(zip(queries["sku"], found, strict=True))
    first = np.array([skus[:1] == [sku] for sku, skus in pairs])
    is_mens = queries["sku"].str.startswith("M").to_numpy()
    measures = {
        "photo: right garment first": first,
        "the same, menswear (used to choose settings)": first[is_mens],
        "the same, womenswear (held out)": first[~is_mens],
        "photo: in the first ten": np.array([sku in skus for sku, skus in pairs]),
    }
    return table_rows("views", measures)


def by_refusals(data: Path, kept_vectors: Path | None) -> list[dict[str, object]]:
    """The share of the ten places that go to a garment without the refused thing."""
    rows = read_set(data, "hm")
    facts = rows["style"].str.cat(rows[["colour", "keyword", "description"]], sep=" ").str.lower()
    measures = {}
    for shop_has, columns in (("photos alone", ()), ("photos and words", DESCRIBING)):
        with new_shop(kept_vectors) as shop:
            shop.import_rows(rows, columns)
            lines = shop.json_lines("search", *(f"--text={request}" for request in REFUSALS))
        clear = (set(rows["alias"][~facts.str.contains(breach)]) for breach in REFUSALS.values())
        kept = [len(right & set(line["skus"])) for right, line in zip(clear, lines, strict=True)]
        measures[f"refusals kept to, with {shop_has}"] = np.array(kept) / COUNT
    return table_rows("hm", measures)


def table_rows(name: str, measures: dict[str, np.ndarray]) -> list[dict[str, object]]:
    return [
        {"Set": name, "Queries": len(right), "Measure": measure, "Stylist": right.mean()}
        for measure, right in measures.items()
    ]


def main() -> None:
    searches = {"words": by_words, "photo": by_photo, "refusals": by_refusals}
    parser = photo_arguments(__doc__)
    parser.add_argument("--by", nargs="+", choices=searches, default=list(searches))
    options = parser.parse_args()
    print_table(
        [row for by in options.by for row in searches[by](options.data, options.keep_vectors)]
    )


if __name__ == "__main__":
    main()
