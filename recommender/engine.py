"""The catalogue and the fitted taste model, cached in each process until either changes."""

import io
import json
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from scipy import sparse

from catalog.attributes import ATTRIBUTES
from catalog.language import Lexicon
from catalog.models import CATALOG, VOCABULARY, Garment
from catalog.snapshot import Snapshot, current_snapshot
from catalog.vocabulary import current_lexicon
from core.arrays import Indices, Mask
from core.versions import cached_on
from recommender.eligibility import Limits, in_departments
from recommender.histories import DEPARTMENTS
from recommender.models import TasteFit
from recommender.taste.assortment import Assortment
from recommender.taste.bayes import Columns
from recommender.taste.cohorts import Crowd
from recommender.taste.model import PAPER, Settings, TasteModel
from recommender.taste.selection import Groups, Variety

TASTE = "taste"


@dataclass(frozen=True, eq=False)
class Engine:
    snapshot: Snapshot
    lexicon: Lexicon
    model: TasteModel

    @property
    def assortment(self) -> Assortment:
        return self.model.assortment

    @cached_property
    def limits(self) -> Limits:
        return Limits(self.snapshot, self.lexicon, slice(None))

    @cached_property
    def variety(self) -> Variety:
        return self.variety_among(np.arange(len(self.snapshot)))

    @cached_property
    def has_photo(self) -> Mask:
        bare = Garment.objects.filter(photos=[]).values_list("pk", flat=True)
        return ~np.isin(self.snapshot.ids, list(bare))

    def variety_among(self, rows: Indices) -> Variety:
        """Garments whose style or colour is unknown are not taken to look alike."""
        items, styles, colours = (self._lead_values(a, rows) for a in ("item", "style", "colour"))
        styles = np.where(styles > 0, styles, items)
        looks = styles * (len(self.snapshot.values) + 1) + colours
        alone = -1 - np.arange(len(rows))
        return Variety(
            products=Groups(self.snapshot.products[rows]),
            looks=Groups(np.where((styles > 0) & (colours > 0), looks, alone)),
            styles=Groups(np.where(styles > 0, styles, alone)),
        )

    def _lead_values(self, attribute: str, rows: Indices) -> Indices:
        """One of each garment's values, as its column plus one, or 0 for a blank."""
        held = self.assortment.matrix[rows].tocoo()
        theirs = self.snapshot.attribute_of[held.col] == ATTRIBUTES.index(attribute)
        leads = np.zeros(len(rows), int)
        leads[held.row[theirs]] = held.col[theirs] + 1
        return leads


@cached_on(CATALOG, VOCABULARY, TASTE)
def current_engine() -> Engine:
    snapshot, lexicon = current_snapshot(), current_lexicon()
    assortment = assortment_of(snapshot)
    match settings.STYLIST_TASTE_PRIOR:
        case "even":
            model = TasteModel(assortment, PAPER, crowd=None)
        case "cohort":
            model = TasteModel(assortment, *_load_fit(snapshot, lexicon))
        case other:
            raise ImproperlyConfigured(f"STYLIST_TASTE_PRIOR is {other!r}: use cohort or even.")
    return Engine(snapshot, lexicon, model)


def assortment_of(snapshot: Snapshot) -> Assortment:
    matrix = snapshot.matrix.astype(np.float32)
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix, np.int32)
    offered = [snapshot.on_sale & in_departments(snapshot, name) for name in DEPARTMENTS]
    return Assortment(matrix, Columns(snapshot.attribute_of), snapshot.products, np.array(offered))


def pack_fit(fitted: Settings, crowd: Crowd, snapshot: Snapshot) -> bytes:
    archive = io.BytesIO()
    header = json.dumps({"settings": asdict(fitted), "values": snapshot.values})
    np.savez_compressed(archive, header=header, **asdict(crowd))
    return archive.getvalue()


def _load_fit(snapshot: Snapshot, lexicon: Lexicon) -> tuple[Settings, Crowd]:
    """Columns are matched by name, since the catalogue may have changed since the refit."""
    fit = TasteFit.objects.first()
    if fit is None:
        return Settings(), Crowd.empty(len(snapshot.values))
    arrays = dict(np.load(io.BytesIO(fit.arrays)))
    header = json.loads(arrays.pop("header").item())
    shape = len(header["values"]), len(snapshot.values)
    moves = sparse.lil_array(shape, dtype=np.float32)
    for old, (attribute, name) in enumerate(header["values"]):
        renamed = snapshot.columns.get((attribute, lexicon.canonical(attribute, name) or name))
        if (new := snapshot.columns.get((attribute, name), renamed)) is not None:
            moves[old, new] = 1
    crowd = Crowd(**{name: array @ moves.tocsr() for name, array in arrays.items()})
    return Settings(**header["settings"]), crowd
