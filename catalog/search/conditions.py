"""Holds garments to the conditions of a query."""

from dataclasses import replace

import numpy as np

from catalog.attributes import ATTRIBUTES
from catalog.language import Lexicon
from catalog.search.names import name_index
from catalog.search.query import Condition, Query
from catalog.snapshot import Snapshot
from catalog.vision.tagging.current import current_tagger
from catalog.vision.tagging.heads import behind_best
from catalog.vision.tagging.tagger import TAGGED, Tagger
from catalog.vision.vectors import Vectors
from core.arrays import Floats, Indices, Mask

# Shops divide these up in their own ways: one's "jeans" are another's denim "trousers".
MATTERS_OF_WORDING = {"style", "keyword", "occasion", "fit", "length"}
PLAUSIBLE = 0.1


def meeting(condition: Condition, snapshot: Snapshot) -> Mask:
    has = np.zeros(len(snapshot), bool)
    for attribute, name in condition.values:
        also = ("Unisex",) if attribute == "gender" and not condition.negated else ()
        has |= snapshot.having_kind_of(attribute, name, *also)
    return ~has if condition.negated else has


def undecided(condition: Condition, snapshot: Snapshot) -> Mask:
    """The garments whose attributes do not say, so that their photo might."""
    attributes = {attribute for attribute, _ in condition.values if attribute in TAGGED}
    blank = np.zeros(len(snapshot), bool)
    for attribute in () if condition.negated else attributes:
        is_of_attribute = snapshot.attribute_of == ATTRIBUTES.index(attribute)
        # Having one keyword says nothing against having another.
        blank |= attribute == "keyword" or snapshot.matrix @ is_of_attribute == 0
    return blank


def match(query: Query, snapshot: Snapshot) -> tuple[Mask, Mask]:
    """The garments that meet the query's conditions, and those that nothing rules out."""
    exact, possible, allowed = np.ones((3, len(snapshot)), bool)
    if query.has_price:
        allowed &= (query.lowest <= snapshot.prices) & (snapshot.prices <= query.highest)
    for condition in query.conditions:
        meets = meeting(condition, snapshot)
        if condition.negated:
            allowed &= meets
        exact &= meets
        possible &= meets | undecided(condition, snapshot)
    if query.free_words:  # Whoever types "Black Forest cardigan" wants it, though it is green.
        exact |= np.all([name_index(snapshot).named(word) for word in query.words], axis=0)
    return exact & allowed, possible & allowed


def ask_the_photos(query: Query, vectors: Vectors, rows: Indices) -> tuple[Mask, Floats]:
    """Whether each row's photo bears out what its attributes leave open, and the log-chance that
    it looks as asked."""
    conditions = [condition for condition in query.conditions if not condition.negated]
    tagger, pictured = current_tagger(), vectors.known[rows]
    if not (tagger and conditions and pictured.any()):
        return np.zeros(len(rows), bool), np.zeros(len(rows))
    chances = _chances(conditions, vectors.matrix[rows], tagger)
    meets = np.array([meeting(condition, vectors.snapshot)[rows] for condition in conditions])
    chances[meets] = np.where(pictured, chances.clip(min=PLAUSIBLE), 0.5)[meets]
    return pictured & (chances >= PLAUSIBLE).all(axis=0), np.log(chances).sum(axis=0)


def loosen_unused(query: Query, snapshot: Snapshot, lexicon: Lexicon) -> Query:
    """Leave to the encoder a word that this shop does not use. A style still gives its item."""
    conditions = []
    for condition in query.conditions:
        is_wording = any(attribute in MATTERS_OF_WORDING for attribute, _ in condition.values)
        if condition.negated or not is_wording or meeting(condition, snapshot).any():
            conditions.append(condition)
            continue
        items = [lexicon.item_of(name) for kind, name in condition.values if kind == "style"]
        if values := tuple(("item", item) for item in items if item):
            conditions.append(Condition(values))
    return replace(query, conditions=tuple(dict.fromkeys(conditions)))


def _chances(conditions: list[Condition], photos: Floats, tagger: Tagger) -> Floats:
    """(conditions, photos): how likely each photo is to meet each condition."""
    chances = tagger.chances(photos)
    if keywords := tagger.heads.get("keyword"):
        # The head has learned that keywords exclude each other, so ask the prompts instead.
        chances["keyword"] = np.exp(behind_best(keywords.prompts.fits(photos)))
    found = np.zeros((len(conditions), len(photos)))
    for row, condition in enumerate(conditions):
        for attribute, name in condition.values:
            if attribute in chances and name in (values := tagger.heads[attribute].values):
                found[row] += chances[attribute][:, values.index(name)]
    return found.clip(1e-6, 1)
