"""The demo shop's invented collection, written as the files that a real shop would upload."""

from pathlib import Path

from PIL import Image

from core.tables.csv_output import csv_lines
from stylist.demo.collection.sample_looks import compose_looks
from stylist.demo.collection.stock import DemoGarment, new_arrivals, opening_stock
from stylist.demo.drawing import draw


def write_opening_stock(folder: Path) -> Path:
    """Write garments.csv and photos/ into the folder, and return the table's path."""
    return write_batch(opening_stock(), folder)


def write_new_arrivals(folder: Path) -> Path:
    """Like `write_opening_stock`, for a small second batch."""
    return write_batch(new_arrivals(), folder)


def write_looks(path: Path) -> None:
    """Write `look, sku` rows that dress the opening stock."""
    looks = enumerate(compose_looks(opening_stock()), 1)
    rows = [{"look": f"Look {n}", "sku": piece.sku} for n, look in looks for piece in look]
    write_table(path, rows)


def sample_pictures(count: int) -> list[Image.Image]:
    """Varied pictures from the opening stock, the same on every call."""
    return [draw(piece.design) for piece in opening_stock()[:count]]


def write_batch(pieces: list[DemoGarment], folder: Path) -> Path:
    (folder / "photos").mkdir(parents=True, exist_ok=True)
    rows = [piece.row() for piece in pieces]
    for piece, row in zip(pieces, rows, strict=True):
        draw(piece.design).save(folder / row["image"], quality=92)
    table = folder / "garments.csv"
    write_table(table, rows)
    return table


def write_table(path: Path, rows: list[dict[str, str]]) -> None:
    lines = csv_lines(list(rows[0]), (row.values() for row in rows))
    path.write_text("".join(lines), encoding="utf-8", newline="")
