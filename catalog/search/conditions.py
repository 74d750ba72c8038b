"""Holds garments to what a request asks for."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from catalog.attributes import ATTRIBUTES
from catalog.language import Lexicon
from catalog.language.requests import Choice, Request, Thing, Value, Wish
from catalog.language.requests.wishes import either
from catalog.language.value_kinds import NOT_DRESSES
from catalog.marks import marked
from catalog.refusals import being, refused
from catalog.snapshot import Snapshot
from catalog.vision.tagging.current import current_tagger
from catalog.vision.tagging.heads import behind_best
from catalog.vision.tagging.tagger import TAGGED, Tagger
from catalog.vision.vectors import Vectors
from core.arrays import Floats, Indices, Mask

# Shops divide these up in their own ways: one's "jeans" are another's denim "trousers".
MATTERS_OF_WORDING = {"style", "keyword", "occasion", "fit", "length"}
PLAUSIBLE = 0.1
_DRESS = Value("item", "Dress")


@dataclass(frozen=True)
class Sought:
    """The one garment that a search is for."""

    conditions: tuple[Choice, ...]
    details: tuple[Thing, ...]


def sought_by(request: Request) -> Sought:
    """Several garments are alternatives, and those to be worn with them set no condition."""
    named = [wish for wish in request.wishes if wish.kinds and not wish.is_companion]
    garment = reduce(either, named) if named else Wish()
    # Whoever types only "no leather boots" is after boots.
    kinds = garment.kinds or [r.kind for r in request.refusals if r.kind and r.things[1:]]
    wishes = [garment, *(wish for wish in request.wishes if not wish.kinds)]
    conditions = (
        (Value("gender", request.department),) if request.department else (),
        *(choice for wish in wishes for choice in wish.qualities),
        tuple(kind.values[0] for kind in kinds),
    )
    details = (detail for wish in wishes for detail in wish.details)
    return Sought(tuple(dict.fromkeys(filter(None, conditions))), tuple(details))


def within_limits(request: Request, snapshot: Snapshot) -> Mask:
    """The garments that break no refusal, mark or price. Nothing else may ever be a result."""
    allowed = ~refused(request.refusals, snapshot) & with_marks(request, snapshot)
    if request.lowest is not None:
        allowed &= snapshot.prices >= float(request.lowest)
    if request.highest is not None:
        allowed &= snapshot.prices <= float(request.highest)
    return allowed


def with_marks(request: Request, snapshot: Snapshot) -> Mask:
    """The garments that are new or reduced, as far as the request asks for that."""
    has_all = np.ones(len(snapshot), bool)
    for mark in request.marks:
        has_all &= marked(mark, snapshot)
    return has_all


def meeting(condition: Choice, snapshot: Snapshot) -> Mask:
    has = np.zeros(len(snapshot), bool)
    for value in condition:
        found = being(value, snapshot)
        if value.attribute == "gender":
            found |= snapshot.having("gender", "Unisex")
        if value == _DRESS:
            found &= ~snapshot.having_kind_of("style", *NOT_DRESSES)
        has |= found
    return has


def undecided(condition: Choice, snapshot: Snapshot) -> Mask:
    """The garments whose attributes do not say, so that their photo might."""
    blank = np.zeros(len(snapshot), bool)
    for attribute in {attribute for attribute, _ in condition if attribute in TAGGED}:
        is_of_attribute = snapshot.attribute_of == ATTRIBUTES.index(attribute)
        # Having one keyword says nothing against having another.
        blank |= attribute == "keyword" or snapshot.matrix @ is_of_attribute == 0
    return blank


class Conditions:
    """Which garments of a snapshot meet each of some conditions."""

    def __init__(self, conditions: tuple[Choice, ...], snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.met = {condition: meeting(condition, snapshot) for condition in conditions}

    def loosen_unused(self, lexicon: Lexicon) -> Mask:
        """Leave to the encoder a value that this shop does not use. A style still gives its item.

        Returns the garments that meet such a condition all the same, by their own words.
        """
        called = np.zeros(len(self._snapshot), bool)
        for condition in list(self.met):
            is_used = any(self._snapshot.having_kind_of(*value).any() for value in condition)
            if is_used or not any(attribute in MATTERS_OF_WORDING for attribute, _ in condition):
                continue
            called |= self.met.pop(condition)
            items = [lexicon.item_of(name) for kind, name in condition if kind == "style"]
            if values := tuple(Value("item", item) for item in items if item):
                self.met[values] = self._snapshot.having("item", *(name for _, name in values))
        return called

    def exact_and_possible(self) -> tuple[Mask, Mask]:
        """The garments that meet them all, and those that nothing rules out."""
        exact, possible = np.ones((2, len(self._snapshot)), bool)
        for condition, met in self.met.items():
            exact &= met
            possible &= met | undecided(condition, self._snapshot)
        return exact, possible

    def ask_the_photos(self, vectors: Vectors, rows: Indices) -> tuple[Mask, Floats]:
        """Whether each row's photo bears out what its attributes leave open, and the log-chance
        that it looks as asked."""
        tagger, pictured = current_tagger(), vectors.known[rows]
        if not (tagger and self.met and pictured.any()):
            return np.zeros(len(rows), bool), np.zeros(len(rows))
        chances = _chances(list(self.met), vectors.matrix[rows], tagger)
        meets = np.array([met[rows] for met in self.met.values()])
        chances[meets] = np.where(pictured, chances.clip(min=PLAUSIBLE), 0.5)[meets]
        return pictured & (chances >= PLAUSIBLE).all(axis=0), np.log(chances).sum(axis=0)


def _chances(conditions: list[Choice], photos: Floats, tagger: Tagger) -> Floats:
    """(conditions, photos): how likely each photo is to meet each condition."""
    chances = tagger.chances(photos)
    if keywords := tagger.heads.get("keyword"):
        # The head has learned that keywords exclude each other, so ask the prompts instead.
        chances["keyword"] = np.exp(behind_best(keywords.prompts.fits(photos)))
    found = np.zeros((len(conditions), len(photos)))
    for row, condition in enumerate(conditions):
        for attribute, name in condition:
            if attribute in chances and name in (values := tagger.heads[attribute].values):
                found[row] += chances[attribute][:, values.index(name)]
    return found.clip(1e-6, 1)
