"""Outfits for everyday prompts in a womenswear and a menswear shop of H&M's photos.

    python -m benchmarks.outfit_sheets DATA FOLDER

It goes through `import_catalog` and `compose_outfits`, counts the outfits that break a limit,
and draws contact sheets in FOLDER from which to judge the rest. Each prompt's limits are given
in `outfit_prompts.csv`, and are checked against H&M's own words without the product's reader.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFont

from benchmarks.measuring import print_table
from benchmarks.photo_shop import new_shop, photo_arguments, read_set

COLUMNS = ("name", "description", "price", "gender", "item", "style", "keyword", "colour", "sleeve")
USUAL_PRICES = {"Shoes": 30, "Bag": 20, "Accessory": 8}  # which the priced sets lack
PROMPTS_A_SHEET = 5
TILE, OUTFIT_WIDTH, HEADING = (112, 168), 460, 26


def priced_garments(data: Path) -> pd.DataFrame:
    """Each at its product's price in the sets that have one, or else at about its item's."""
    rows = read_set(data, "hm")
    files = (data / folder / "hm" / "garments.csv" for folder in ("taste", "orders"))
    priced = pd.concat(pd.read_csv(path, dtype={"sku": str}) for path in files)
    prices = rows["sku"].str[:7].map(priced.groupby(priced["sku"].str[:7])["price"].median())
    usual = rows["item"].map(USUAL_PRICES).fillna(prices.groupby(rows["item"]).transform("median"))
    invented = usual * np.random.default_rng(0).uniform(0.6, 1.5, len(rows))
    return rows.assign(price=prices.fillna(invented).round(2))


def faults(prompt: Any, pieces: pd.DataFrame) -> Iterator[str]:
    if prompt.budget and pieces["price"].sum().round(2) > float(prompt.budget):
        yield "over budget"
    for piece in pieces.itertuples() if prompt.refused else ():
        words = " | ".join((piece.style, piece.colour, piece.keyword, piece.description))
        if found := re.search(rf"\b(?:{prompt.refused})\b", words, re.IGNORECASE):
            yield f"{piece.sku} has {found[0]!r}"


def draw_sheet(answers: list[dict[str, Any]], garments: pd.DataFrame) -> Image.Image:
    height = HEADING + TILE[1]
    sheet = Image.new("RGB", (3 * OUTFIT_WIDTH, len(answers) * height), "white")
    for line, answer in enumerate(answers):
        gaps = [outfit["missing"] for outfit in answer["outfits"]]
        heading = f"{answer['query']}   {answer['understood']}   {gaps if any(gaps) else ''}"
        ImageDraw.Draw(sheet).text((0, line * height), heading, "black", ImageFont.load_default(17))
        for column, outfit in enumerate(answer["outfits"]):
            width = min(TILE[0], (OUTFIT_WIDTH - 20) // len(outfit["skus"]))
            for place, path in enumerate(garments.loc[outfit["skus"], "image"]):
                photo = Image.open(path)
                photo.thumbnail((width, TILE[1]))
                sheet.paste(photo, (column * OUTFIT_WIDTH + place * width, line * height + HEADING))
    return sheet


def main() -> None:
    parser = photo_arguments(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--prompts", type=Path, default=Path(__file__).with_name("outfit_prompts.csv")
    )
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    everything = priced_garments(options.data).set_index("alias", drop=False)
    prompts = pd.read_csv(options.prompts, dtype=str, keep_default_na=False)
    results: list[dict[str, object]] = []
    for gender, garments in everything.groupby("gender"):
        asked = list(prompts.itertuples())
        with new_shop(options.keep_vectors) as shop:
            shop.import_rows(garments, COLUMNS)
            answers = shop.json_lines("compose_outfits", *(f"--text={p.text}" for p in asked))
        outfits = [(p, o) for p, a in zip(asked, answers, strict=True) for o in a["outfits"]]
        broken = [
            (p.text, found) for p, o in outfits if (found := [*faults(p, garments.loc[o["skus"]])])
        ]
        for text, found in broken:
            print(f"{gender}: {text}: {', '.join(found)}")
        for start in range(0, len(answers), PROMPTS_A_SHEET):
            sheet = draw_sheet(answers[start : start + PROMPTS_A_SHEET], garments)
            sheet.save(options.folder / f"{gender}-{start // PROMPTS_A_SHEET + 1}.png")
        counts = {"Garments": len(garments), "Prompts": len(asked), "Outfits": len(outfits)}
        results.append({"Shop": gender, **counts, "Break a limit": len(broken)})
    print_table(results)


if __name__ == "__main__":
    main()
