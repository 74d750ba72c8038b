"""Keep what a refit learned, and match it to the catalogue as it has since become.

Values are matched by name and garments by id. Nothing stored is about any one shopper.
"""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict, fields
from datetime import timedelta
from typing import Any

import numpy as np
from django.db import transaction
from django.utils import timezone
from scipy import sparse

from catalog.language import Lexicon
from catalog.snapshot import Snapshot
from core.arrays import Indices, positions_in
from core.versions import bump, cached_on
from recommender.models import TasteFit
from recommender.taste.assortment import Assortment
from recommender.taste.cohorts import Crowd
from recommender.taste.demand import Demand, Tally
from recommender.taste.model import Settings, TasteModel
from recommender.taste.popularity import Popularity
from recommender.taste.together import Together

TASTE = "taste"
_FAST_STAYS_TRUE = timedelta(days=2)  # for a shop whose hourly refit is not running

Archive = dict[str, Any]


def store_fit(
    *,
    model: TasteModel,
    popularity: Popularity,
    backtest: Mapping[str, Any] | None,
    snapshot: Snapshot,
) -> None:
    assert model.crowd is not None
    demand = model.demand
    header = {"settings": asdict(model.settings), "values": snapshot.values}
    fast_sizes = [(int(snapshot.ids[row]), sizes) for row, sizes in popularity.fast_sizes.items()]
    of_garments = _pack(
        {"fast_sizes": fast_sizes, "unshown_share": demand.unshown_share},
        ids=snapshot.ids,
        demand=np.array([demand.lasting, demand.recent, demand.in_season]),
        products=model.together.product_of,
        best_selling=popularity.best_selling,
        selling_fast=popularity.selling_fast,
        widely_liked=popularity.widely_liked,
        **_parts_of("lifts", model.together.lifts),
        **_parts_of("pairs", popularity.pairs),
    )
    row = {
        "arrays": _pack(header, **asdict(model.crowd)),
        "garment_arrays": of_garments,
        "backtest": backtest,
        "fitted_at": timezone.now(),
    }
    with transaction.atomic():
        TasteFit.objects.update_or_create(pk=1, defaults=row)
        bump(TASTE)


def load_fit(
    assortment: Assortment, snapshot: Snapshot, lexicon: Lexicon
) -> tuple[TasteModel, Popularity]:
    of_values, of_garments = _archives()
    size, width = len(snapshot), len(snapshot.values)
    if not of_values:
        unfitted = TasteModel.unfitted(assortment, Settings(), Crowd.empty(width))
        return unfitted, Popularity.empty(size, width)
    moves = _value_moves(of_values["values"], snapshot, lexicon)
    crowd = Crowd(**{part.name: of_values[part.name] @ moves for part in fields(Crowd)})
    settings = Settings(**of_values["settings"])
    if not of_garments:
        return TasteModel.unfitted(assortment, settings, crowd), Popularity.empty(size, width)

    old_rows = positions_in(of_garments["ids"], snapshot.ids)

    def moved(array: np.ndarray) -> np.ndarray:
        """A garment that is newer than the fit, at -1, gets a zero."""
        return np.append(array, array.dtype.type(0))[old_rows]

    lasting, recent, in_season = (Tally(*map(moved, tally)) for tally in of_garments["demand"])
    demand = Demand(lasting, recent, in_season, of_garments["unshown_share"])
    together = Together(of_garments["lifts"], _old_products(of_garments, old_rows, assortment))
    fast_sizes = dict(of_garments["fast_sizes"])
    popularity = Popularity(
        pairs=of_garments["pairs"],
        best_selling=moved(of_garments["best_selling"]),
        selling_fast=moved(of_garments["selling_fast"]),
        fast_sizes=dict(
            zip(snapshot.rows_of(list(fast_sizes)).tolist(), fast_sizes.values(), strict=True)
        ),
        widely_liked=of_garments["widely_liked"].astype(np.float32) @ moves > 0,
    )
    return TasteModel(assortment, settings, crowd, demand, together), popularity


@cached_on(TASTE)
def _archives() -> tuple[Archive, Archive]:
    fit = TasteFit.objects.first()
    if fit is None:
        return {}, {}
    of_garments = _unpack(fit.garment_arrays)
    if of_garments:
        of_garments |= {name: _matrix_of(name, of_garments) for name in ("lifts", "pairs")}
        of_garments["selling_fast"] &= timezone.now() - fit.fitted_at < _FAST_STAYS_TRUE
    return _unpack(fit.arrays), of_garments


def _value_moves(values: list[list[str]], snapshot: Snapshot, lexicon: Lexicon) -> sparse.csr_array:
    """(the fit's values, today's): 1 where they are the same, or one was renamed to the other."""
    moves = sparse.lil_array((len(values), len(snapshot.values)), dtype=np.float32)
    for old, (attribute, name) in enumerate(values):
        renamed = snapshot.columns.get((attribute, lexicon.canonical(attribute, name) or name))
        if (new := snapshot.columns.get((attribute, name), renamed)) is not None:
            moves[old, new] = 1
    return moves.tocsr()


def _old_products(archive: Archive, old_rows: Indices, assortment: Assortment) -> Indices:
    """Each garment's product in the fit. A new colour has that of the older ones."""
    old = np.full(assortment.product_count, archive["lifts"].shape[0] - 1)
    old[assortment.products[old_rows >= 0]] = archive["products"][old_rows[old_rows >= 0]]
    return old[assortment.products]


def _pack(header: Archive, **arrays: Any) -> bytes:
    archive = io.BytesIO()
    np.savez_compressed(archive, header=json.dumps(header), **arrays)
    return archive.getvalue()


def _unpack(packed: bytes | memoryview) -> Archive:
    if not packed:
        return {}
    arrays = dict(np.load(io.BytesIO(packed)))
    return json.loads(arrays.pop("header").item()) | arrays


def _parts_of(name: str, matrix: sparse.csr_array) -> Archive:
    return {f"{name}_{part}": getattr(matrix, part) for part in ("data", "indices", "indptr")}


def _matrix_of(name: str, archive: Archive) -> sparse.csr_array:
    parts = tuple(archive[f"{name}_{part}"] for part in ("data", "indices", "indptr"))
    return sparse.csr_array(parts, shape=(len(parts[-1]) - 1,) * 2)
