"""The catalogue and the fitted taste model, cached in each process until either changes."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.models.functions import Left
from scipy import sparse

from catalog.language import Lexicon
from catalog.models import CATALOG, DETAILS, VOCABULARY, WORDS, Garment
from catalog.snapshot import Snapshot, current_snapshot
from catalog.vocabulary import current_lexicon
from core.arrays import Indices, Mask, positions_in
from core.versions import cached_on
from recommender.eligibility import Limits, in_departments
from recommender.histories import DEPARTMENTS
from recommender.reason_words import name_things
from recommender.stored_fit import TASTE, load_fit
from recommender.taste.assortment import Assortment
from recommender.taste.bayes import Columns
from recommender.taste.model import PAPER, TasteModel
from recommender.taste.popularity import Popularity
from recommender.taste.scores import Scorer
from recommender.taste.selection import Variety
from recommender.taste.words import Wording, wording_of

_DESCRIPTION_READ = 300  # characters: more than the words that are used


class Texts(NamedTuple):
    """An entry for each garment, and a blank one after them for any garment that is missing."""

    ids: Indices
    names: list[str]
    wording: Wording


@dataclass(frozen=True, eq=False)
class Engine:
    snapshot: Snapshot
    lexicon: Lexicon
    texts: Texts
    model: TasteModel
    popularity: Popularity

    @property
    def assortment(self) -> Assortment:
        return self.model.assortment

    @cached_property
    def limits(self) -> Limits:
        return Limits(self.snapshot, self.lexicon, slice(None))

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.model, np.arange(len(self.snapshot)))

    @cached_property
    def variety(self) -> Variety:
        return Variety.among(self.assortment, np.arange(len(self.snapshot)))

    @cached_property
    def has_photo(self) -> Mask:
        bare = Garment.objects.filter(photos=[]).values_list("pk", flat=True)
        return ~np.isin(self.snapshot.ids, list(bare))

    @cached_property
    def items(self) -> list[str]:
        """Each garment's kind of item, or blank."""
        names = ["", *(name for _, name in self.snapshot.values)]
        leads = self.assortment.lead_values("item", np.arange(len(self.snapshot)))
        return [names[lead] for lead in leads.tolist()]

    @cached_property
    def called_by(self) -> sparse.csr_array:
        """(garments, values): 1 where the words for a value describe the garment.

        The style Dress and the item Dress are both "dresses", so both take in every dress.
        """
        phrases = [name_things(*value) for value in self.snapshot.values]
        phrase_of = np.unique(phrases, return_inverse=True)[1]
        alike = sparse.eye_array(len(phrases), dtype=np.float32, format="csr")[phrase_of]
        return (self.assortment.presence @ (alike @ alike.T)).sign()

    def names_of(self, rows: Indices) -> list[str]:
        positions = positions_in(self.texts.ids, self.snapshot.ids[rows])
        return [self.texts.names[position] for position in positions.tolist()]


@cached_on(CATALOG, VOCABULARY, TASTE)
def current_engine() -> Engine:
    snapshot, lexicon = current_snapshot(), current_lexicon()
    assortment = assortment_of(snapshot)
    match settings.STYLIST_TASTE_PRIOR:
        case "even":
            model = TasteModel.unfitted(assortment, PAPER, crowd=None)
            popularity = Popularity.empty(len(snapshot), len(snapshot.values))
        case "cohort":
            model, popularity = load_fit(assortment, snapshot, lexicon)
        case other:
            raise ImproperlyConfigured(f"STYLIST_TASTE_PRIOR is {other!r}: use cohort or even.")
    return Engine(snapshot, lexicon, _current_texts(), model, popularity)


def assortment_of(snapshot: Snapshot) -> Assortment:
    matrix = snapshot.matrix.astype(np.float32)
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix, np.int32)
    ids, _, wording = _current_texts()
    return Assortment(
        matrix=matrix,
        columns=Columns(snapshot.attribute_of),
        products=snapshot.products,
        on_sale=snapshot.on_sale,
        in_department=np.array([in_departments(snapshot, name) for name in DEPARTMENTS]),
        prices=snapshot.prices,
        wording=Wording(wording.matrix, wording.row_of[positions_in(ids, snapshot.ids)]),
    )


@cached_on(WORDS, DETAILS)
def _current_texts() -> Texts:
    """Changes of stock and price leave these alone."""
    garments = Garment.objects.order_by("pk")
    rows = list(
        garments.values_list("pk", "name", Left("description", _DESCRIPTION_READ), "colour")
    )
    texts = [*(row[1:] for row in rows), ("", "", "")]
    ids = np.array([row[0] for row in rows], np.int64)
    return Texts(ids, [name for name, _, _ in texts], wording_of(texts))
