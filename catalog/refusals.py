"""Which garments a refusal rules out. Search, outfits and "never show me" rules all ask here.

A garment shows a thing if its attributes, its name, its own description or, confidently, its photo
does. Each answer is a mask over the rows of a snapshot.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np
from django.conf import settings

from catalog.attributes import ATTRIBUTES, ITEMS
from catalog.labels.shown import current_labels
from catalog.language import Lexicon
from catalog.language.index_terms import SUBJECT_ATTRIBUTES, name_term, subject_term
from catalog.language.lexicon import STARTER, Phrase
from catalog.language.own_words import own_roots
from catalog.language.requests import LABEL, Refusal, Thing, Value
from catalog.language.requests.signs import Sign, is_known, signs_of
from catalog.language.spelling import stems
from catalog.photo_signs import current_photo_signs
from catalog.snapshot import Snapshot
from catalog.vocabulary import current_lexicon
from catalog.word_index import WordIndex, current_word_index
from core.arrays import Indices, Mask
from core.memory import remember_last

# A maker's name says nothing of the garment.
_DESCRIBING = set(ATTRIBUTES) - {"brand", "gender"}
_HEELS = Value("style", "Heels")  # Boots and sandals have them too, whatever their style.


def refused(refusals: Iterable[Refusal], snapshot: Snapshot) -> Mask:
    """The garments that any of these rules out."""
    out = np.zeros(len(snapshot), bool)
    for refusal in refusals:
        shows_all = np.all([showing(thing, snapshot) for thing in refusal.things], axis=0)
        for thing in refusal.unless:
            shows_all &= ~described_as(thing, snapshot)
        out |= shows_all
    return out


def showing(thing: Thing, snapshot: Snapshot) -> Mask:
    """The garments that give any sign of the thing, or of a sort of it."""
    return described_as(thing, snapshot) | _pictured(thing, snapshot)


def is_checkable(refusal: Refusal, snapshot: Snapshot) -> bool:
    """False if it has a word that neither we nor this shop's garments know, such as a misspelling.
    It then rules nothing out, and a page must not claim that it holds."""
    return all(is_known(thing) or described_as(thing, snapshot).any() for thing in refusal.things)


def described_as(thing: Thing, snapshot: Snapshot) -> Mask:
    """`showing`, by attributes and words alone."""
    index, lexicon = current_word_index(), current_lexicon()
    found = np.zeros(len(snapshot), bool)
    for signs in signs_of(thing, lexicon):
        found |= np.all([_having(sign, snapshot, index, lexicon) for sign in signs], axis=0)
    return found


def being(kind: Value, snapshot: Snapshot) -> Mask:
    """The garments that are of a style or an item, by their attributes or by what their own words
    call them. It is stricter than `showing`, for what is wanted."""
    held = snapshot.having_kind_of(*kind)
    if kind.attribute != "style":
        return held
    return held | np.isin(snapshot.ids, _called(kind, current_word_index(), current_lexicon()))


def may_be(items: Sequence[str], snapshot: Snapshot) -> Mask:
    """The garments that are one of these items, or whose item is unknown."""
    return snapshot.having("item", *items) | ~snapshot.having("item", *ITEMS)


def _pictured(thing: Thing, snapshot: Snapshot) -> Mask:
    found = np.zeros(len(snapshot), bool)
    if not settings.STYLIST_VISION:
        return found
    photos, names = current_photo_signs(), defaultdict(list)
    signs = [sign for sign, *others in signs_of(thing, current_lexicon()) if not others]
    for sign in signs:
        if sign.value:
            names[sign.value.attribute, sign.items].append(sign.value.name)
    for (attribute, items), values in names.items():
        # A model in a dress wears shoes too, so a photo speaks only for the garment's own item.
        found |= _among(photos.with_values(attribute, values), items, snapshot)
    if any(sign.value == _HEELS for sign in signs):
        found |= _among(photos.with_detail("heels", are_ours=True), ("Shoes",), snapshot)
    elif not thing.values and is_checkable(Refusal((thing,)), snapshot):
        found |= _among(photos.with_detail(thing.words), ITEMS, snapshot)
    return found


def _among(ids: Indices, items: Sequence[str], snapshot: Snapshot) -> Mask:
    return np.isin(snapshot.ids, ids) & may_be(items, snapshot)


def _having(sign: Sign, snapshot: Snapshot, index: WordIndex, lexicon: Lexicon) -> Mask:
    found = _among(_with_any(index)(sign.phrases), sign.items, snapshot)
    if sign.value is None or sign.value.attribute not in SUBJECT_ATTRIBUTES:
        for value in _values_with(sign.phrases, snapshot):
            found |= snapshot.having(*value)
    if sign.value is None:
        return found
    if sign.value.attribute == LABEL:
        return np.isin(snapshot.ids, current_labels().garment_ids(sign.value.name))
    found |= np.isin(snapshot.ids, _called(sign.value, index, lexicon))
    return found | snapshot.having_kind_of(*sign.value)


@remember_last
def _with_any(index: WordIndex) -> Callable[[frozenset[Phrase]], Indices]:
    """`index.with_any`, with its answers kept for no longer than the index is."""
    return lru_cache(maxsize=256)(lambda phrases: np.unique(index.with_any(phrases)))


def _called(value: Value, index: WordIndex, lexicon: Lexicon) -> Indices:
    """The garments whose name or opening words say that they are this."""
    attribute, name = value
    if attribute == "brand":
        spellings = lexicon.spellings_in_prose(attribute, name)
        return _with_any(index)(frozenset(tuple(map(name_term, stems(s))) for s in spellings))
    if attribute not in SUBJECT_ATTRIBUTES:
        return index.ids[:0]
    usual = (STARTER.canonical(attribute, words) for words in lexicon.spellings(attribute, name))
    return _with_any(index)(frozenset((subject_term(attribute, name),) for name in usual if name))


def _values_with(phrases: frozenset[Phrase], snapshot: Snapshot) -> list[tuple[str, str]]:
    """The shop's values that have one of the phrases in them: "Heeled sandals", "Black Nubuck"."""
    return [
        (attribute, name)
        for attribute, name in (snapshot.values if phrases else ())
        if attribute in _DESCRIBING and not phrases.isdisjoint(_phrases_in(name))
    ]


@lru_cache(maxsize=20_000)
def _phrases_in(name: str) -> frozenset[Phrase]:
    roots = own_roots(name)
    return frozenset(roots[a:b] for a in range(len(roots)) for b in range(a + 1, len(roots) + 1))
