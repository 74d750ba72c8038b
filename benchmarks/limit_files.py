"""Files at and beyond the stated limits, written without holding them in memory."""

import csv
import multiprocessing
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import escape

import openpyxl

Rows = Iterable[Sequence[object]]

SIZES = ("XS", "S", "M", "L")
SENTENCE = "A relaxed jumper in soft wool, with a ribbed hem. Wash at 30 degrees. "


def garment_rows(
    garments: int, *, text: int, sizes: int = 1, width: int = 0
) -> Iterator[list[str]]:
    """A row for each size. Each garment has its own description of about `text` letters."""
    header = ["id", "item_group_id", "title", "description", "link", "price", "size", "color"]
    yield [*header, *(f"note_{n}" for n in range(len(header), width))]
    for number in range(garments):
        description = f"{SENTENCE * (text // len(SENTENCE))}Article {number}."
        for size in SIZES[:sizes]:
            row = [f"G{number}-{size}", f"G{number}", f"Jumper {number}", description]
            row += [f"https://shop.example/{number}", f"{20 + number % 90}.00", size, "Green"]
            yield row + [""] * (width - len(row))


def rating_rows(count: int, *, shoppers: int, skus: Sequence[str]) -> Iterator[Sequence[object]]:
    yield "email", "sku", "liked"
    for number in range(count):
        turn, shopper = divmod(number, shoppers)
        yield f"customer{shopper}@example.com", skus[(shopper + turn) % len(skus)], number % 3 // 2


def write_csv(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def write_feed(path: Path, rows: Iterator[list[str]]) -> None:
    names = next(rows)
    with path.open("w", encoding="utf-8") as file:
        file.write("<rss><channel>\n")
        for row in rows:
            cells = (
                f"<{name}>{escape(cell)}</{name}>" for name, cell in zip(names, row, strict=True)
            )
            file.write(f"<item>{''.join(cells)}</item>\n")
        file.write("</channel></rss>\n")


def write_workbook(path: Path, rows: Rows) -> None:
    """The sheet's XML is written directly, since openpyxl takes minutes over millions of cells."""
    empty, sheet = path.with_name("empty.xlsx"), "xl/worksheets/sheet1.xml"
    openpyxl.Workbook().save(empty)
    with (
        zipfile.ZipFile(empty) as source,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name in set(source.namelist()) - {sheet}:
            archive.writestr(name, source.read(name))
        with archive.open(sheet, "w") as member:
            member.write(b"<worksheet><sheetData>")
            for row in rows:
                cells = "".join(f'<c t="str"><v>{escape(str(cell))}</v></c>' for cell in row)
                member.write(f"<row>{cells}</row>".encode())
            member.write(b"</sheetData></worksheet>")


def write_stray_cell(path: Path) -> None:
    book = openpyxl.Workbook()
    for row in garment_rows(2, text=0):
        book.active.append(row)
    book.active["AZ1048576"] = "x"
    book.save(path)


def write_apart(write: Callable[[Path], None], path: Path) -> None:
    """A command's peak starts at the size of the process that starts it, so that stays small."""
    writer = multiprocessing.get_context("fork").Process(target=write, args=[path])
    writer.start()
    writer.join()
