"""Read a label's examples from a table of `sku, applies` rows."""

from pathlib import Path

from catalog.models import Garment
from core.tables.cells import read_one_or_zero
from core.tables.columns import Field
from core.tables.problems import RowProblem
from core.tables.rows import read_columns


def read_examples(path: Path, *, encoding: str = "") -> tuple[dict[int, bool], list[RowProblem]]:
    """Whether the label applies, by garment id, and the rows that could not be used."""
    rows = read_columns(path, [Field.named("sku"), Field.named("applies")], encoding=encoding)
    skus = rows.table.ids("sku")
    examples = rows.usable(
        garment=rows.look_up(skus, Garment.objects.ids_by_sku(skus), "garment"),
        applies=rows.convert(rows.table.get("applies"), read_one_or_zero),
    )
    firsts = examples.drop_duplicates("garment")
    applies = dict(zip(firsts["garment"], firsts["applies"], strict=True))
    contrary = examples["applies"] != examples["garment"].map(applies)
    rows.set_aside(contrary, "An earlier row says the opposite of this garment.")
    return applies, rows.problems
