"""Read a table of `sku, applies` rows."""

from pathlib import Path

from catalog.importing.cells import is_no, plain_id
from catalog.importing.drafts import Problem, UnreadableFile
from catalog.importing.formats.sheet import Sheet
from catalog.importing.tables import drop_overflowing, read_table
from catalog.models import Garment

_YES = {"1", "yes", "y", "true"}


def read_verdicts(path: Path) -> tuple[dict[int, bool], list[Problem]]:
    """Verdicts by garment id, and the rows that could not be used."""
    table, problems = drop_overflowing(read_table(path))
    sheet = Sheet(table)
    if missing := [column for column in ("sku", "applies") if not sheet.has(column)]:
        raise UnreadableFile(f"The file has no {missing[0]} column. It needs sku and applies.")
    ids = dict(Garment.objects.values_list("sku", "pk"))
    verdicts: dict[int, bool] = {}
    for row, sku, cell in zip(table.index, sheet.ids("sku"), sheet.get("applies"), strict=True):
        answer = plain_id(cell).lower()
        applies = answer in _YES
        if sku not in ids:
            problems.append(Problem(row, f"No garment has the sku “{sku[:60]}”."))
        elif not (applies or is_no(answer)):
            problems.append(Problem(row, f"applies must be 1 or 0, not “{cell[:40]}”."))
        elif verdicts.setdefault(ids[sku], applies) != applies:
            problems.append(Problem(row, f"An earlier row says the opposite of “{sku}”."))
    return verdicts, problems
