"""The catalogue and the fitted taste model, cached in each process until either changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catalog.language import Lexicon
from catalog.models import CATALOG, VOCABULARY
from catalog.snapshot import Snapshot, current_snapshot
from catalog.vocabulary import current_lexicon
from core.versions import cached_on
from recommender.eligibility import Limits
from recommender.fitted_catalogue import FittedCatalogue, fitted_catalogue
from recommender.stored_fit import TASTE
from recommender.taste.assortment import Assortment
from recommender.taste.model import TasteModel


@dataclass(frozen=True, eq=False)
class Engine:
    snapshot: Snapshot
    lexicon: Lexicon
    fitted: FittedCatalogue

    @property
    def model(self) -> TasteModel:
        return self.fitted.model

    @property
    def assortment(self) -> Assortment:
        return self.model.assortment

    @cached_property
    def limits(self) -> Limits:
        return Limits(self.snapshot, self.lexicon, slice(None))


@cached_on(CATALOG, VOCABULARY, TASTE)
def current_engine() -> Engine:
    snapshot = current_snapshot()
    return Engine(snapshot, current_lexicon(), fitted_catalogue(snapshot))


def engine_once_published(garment_ids: Sequence[int]) -> Engine:
    """As if these drafts were on sale, for previewing their mail."""
    engine = current_engine()
    on_sale = engine.snapshot.on_sale | np.isin(engine.snapshot.ids, garment_ids)
    return replace(engine, snapshot=replace(engine.snapshot, on_sale=on_sale))
