"""Adding the shop's own looks, from a file or one at a time."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from catalog.models import Garment
from core.bulk import in_chunks, insert_rows
from core.tables.columns import Field
from core.tables.problems import RowProblem
from core.tables.rows import read_columns
from recommender.outfits.models import FEWEST_PIECES, MOST_PIECES, Look, signature_of

_STEP = 1000
_NAME_LENGTH = 100
_WRONG_SIZE = f"A look needs from {FEWEST_PIECES} to {MOST_PIECES} garments."


class Imported(NamedTuple):
    added: int
    known: int
    problems: list[RowProblem]

    def __str__(self) -> str:
        return f"Looks added: {self.added:,}. Already here: {self.known:,}."


def import_looks(*, path: Path, encoding: str = "") -> Imported:
    """Add the looks in a table of `look, sku` rows. A look is its garments, whatever its name."""
    rows = read_columns(path, [Field.named("look"), Field.named("sku")], encoding=encoding)
    names, skus = rows.table.get("look"), rows.table.get("sku")
    rows.set_aside(names == "", "It names no look.")
    ids = rows.look_up(skus, Garment.objects.ids_by_sku(skus), "garment")
    looks: dict[str, dict[int, int]] = {}  # name -> garment id -> its row in the file
    for row, name, garment_id in rows.usable(name=names, garment=ids).itertuples():
        looks.setdefault(name, {})[garment_id] = row

    problems, usable = rows.problems, []
    for name, pieces in looks.items():
        if FEWEST_PIECES <= len(pieces) <= MOST_PIECES:
            usable.append((name, list(pieces)))
        else:
            message = f"{_WRONG_SIZE} Look {name!r} has {len(pieces)}."
            problems.append(RowProblem(min(pieces.values()), message))
    added = sum(_add_looks(step, Look.Origin.IMPORT) for step in in_chunks(usable, _STEP))
    return Imported(added, len(usable) - added, sorted(problems))


def add_look(*, name: str, garment_ids: Collection[int]) -> None:
    if not FEWEST_PIECES <= len(set(garment_ids)) <= MOST_PIECES:
        raise ValidationError(_WRONG_SIZE)
    if not _add_looks([(name, garment_ids)], Look.Origin.STAFF):
        raise ValidationError("There is already a look of these garments.")


@transaction.atomic
def _add_looks(looks: Iterable[tuple[str, Collection[int]]], origin: str) -> int:
    signed = {signature_of(ids): (name, set(ids)) for name, ids in looks}
    rows = ((key, name[:_NAME_LENGTH], str(origin)) for key, (name, _) in signed.items())
    added = insert_rows(Look, ["signature", "name", "origin"], rows, unique=["signature"])
    stored = Look.objects.filter(signature__in=signed).values_list("signature", "pk")
    pieces = [(pk, garment_id) for key, pk in stored for garment_id in signed[key][1]]
    insert_rows(Look.garments.through, ["look", "garment"], pieces, unique=["look", "garment"])
    return added
