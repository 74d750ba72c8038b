"""The catalogue laid out for scoring: what is slow to build, and outlasts changes of stock.

Its prices and stock may be as old as the last refit, which matters little to a score. What may be
suggested is always judged from the current snapshot.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.models.functions import Left
from scipy import sparse

from catalog.garment_table import GarmentTable
from catalog.language.value_kinds import NOT_DRESSES, is_kind_of
from catalog.models import DETAILS, HANDLES, VOCABULARY, WORDS
from catalog.snapshot import Snapshot, current_snapshot
from catalog.vocabulary import current_lexicon
from core.arrays import Indices
from core.memory import remember_last
from core.versions import cached_on
from recommender.eligibility import in_departments
from recommender.reasons.words import name_things
from recommender.stored_fit import TASTE, load_fit
from recommender.stored_history import DEPARTMENTS
from recommender.taste.assortment import Assortment
from recommender.taste.bayes import Columns
from recommender.taste.model import PAPER, TasteModel
from recommender.taste.popularity import Popularity
from recommender.taste.scores import Scorer
from recommender.taste.selection import Variety
from recommender.taste.words import Wording, pack_words, wording_of

_DESCRIPTION_READ = 300  # characters: more than the words that are used
_texts = GarmentTable(
    versions=[WORDS, DETAILS],
    fields=["name", Left("description", _DESCRIPTION_READ), "colour"],
    convert=lambda name, *rest: (name, pack_words(name, *rest)),
    dtype=[("name", object), ("words", object)],
    blank=("", b""),
)


@dataclass(frozen=True, eq=False)
class FittedCatalogue:
    """It has the rows and columns of the snapshot that it was made for."""

    ids: Indices
    values: list[tuple[str, str]]
    names: list[str]
    model: TasteModel
    popularity: Popularity

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.model, np.arange(len(self.ids)))

    @cached_property
    def variety(self) -> Variety:
        return Variety.among(self.model.assortment, np.arange(len(self.ids)))

    @cached_property
    def items(self) -> list[str]:
        """Each garment's kind of item, or blank."""
        names = ["", *(name for _, name in self.values)]
        leads = self.model.assortment.lead_values("item", np.arange(len(self.ids)))
        return [names[lead] for lead in leads.tolist()]

    @cached_property
    def called_by(self) -> sparse.csr_array:
        """(garments, values): 1 where the words for a value describe the garment.

        The style Dress and the item Dress are both "dresses", so both take in every dress. A
        jumpsuit has the item Dress too, but nobody would count it as one.
        """
        is_dress = np.array([value == ("item", "Dress") for value in self.values], bool)
        is_other = [
            attribute == "style" and any(is_kind_of("style", name, no) for no in NOT_DRESSES)
            for attribute, name in self.values
        ]
        presence = self.model.assortment.presence
        held, is_no_dress = presence.tocoo(copy=True), presence @ np.array(is_other, bool) > 0
        held.data[is_dress[held.col] & is_no_dress[held.row]] = 0
        phrases = [name_things(*value) for value in self.values]
        phrase_of = np.unique(phrases, return_inverse=True)[1]
        alike = sparse.eye_array(len(phrases), dtype=np.float32, format="csr")[phrase_of]
        return (held.tocsr() @ (alike @ alike.T)).sign()


def fitted_catalogue(snapshot: Snapshot) -> FittedCatalogue:
    kept = _current()
    # The catalogue can change between the reading of two stamps.
    is_the_same = (
        kept.values == snapshot.values
        and np.array_equal(kept.ids, snapshot.ids)
        and np.array_equal(kept.model.assortment.products, snapshot.products)
    )
    return kept if is_the_same else _lay_out(snapshot)


def assortment_of(snapshot: Snapshot) -> Assortment:
    matrix = snapshot.matrix.astype(np.float32)
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix, np.int32)
    return Assortment(
        matrix=matrix,
        columns=Columns(snapshot.attribute_of),
        products=snapshot.products,
        on_sale=snapshot.on_sale,
        in_department=np.array([in_departments(snapshot, name) for name in DEPARTMENTS]),
        prices=snapshot.prices,
        wording=_wording(_texts.entries(snapshot.ids)),
    )


@cached_on(WORDS, DETAILS, HANDLES, VOCABULARY, TASTE)
def _current() -> FittedCatalogue:
    return _lay_out(current_snapshot())


def _lay_out(snapshot: Snapshot) -> FittedCatalogue:
    assortment = assortment_of(snapshot)
    match settings.STYLIST_TASTE_PRIOR:
        case "even":
            model = TasteModel.unfitted(assortment, PAPER, crowd=None)
            popularity = Popularity.empty(len(snapshot), len(snapshot.values))
        case "cohort":
            model, popularity = load_fit(assortment, snapshot, current_lexicon())
        case other:
            raise ImproperlyConfigured(f"STYLIST_TASTE_PRIOR is {other!r}: use cohort or even.")
    names = _texts.entries(snapshot.ids)["name"].tolist()
    return FittedCatalogue(snapshot.ids, snapshot.values, names, model, popularity)


@remember_last
def _wording(texts: np.ndarray) -> Wording:
    return wording_of(texts["words"].tolist())
