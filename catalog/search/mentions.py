"""Which garments have a shopper's words in their name, their attributes or their description."""

from collections.abc import Sequence

import numpy as np

from catalog.language.index_terms import name_term
from catalog.language.spelling import root, stems
from catalog.snapshot import Snapshot
from catalog.word_index import current_word_index
from core.arrays import Floats, Mask

IN_DESCRIPTION = 0.5  # against 1 for a word of the name or of an attribute


def named(words: Sequence[str], snapshot: Snapshot) -> Mask:
    """The garments that have all of these stems in their name."""
    index, has_all = current_word_index(), np.ones(len(snapshot), bool)
    for word in words:
        if has_all.any():
            has_all &= np.isin(snapshot.ids, index.with_term(name_term(word)))
    return has_all


def share_found(words: Sequence[str], snapshot: Snapshot) -> Floats:
    """For each garment, how much of these stems it has, from 0 to 1. Rare words count most."""
    index, found, total = current_word_index(), np.zeros(len(snapshot)), 0.0
    values = [(value, stems(value[1])) for value in snapshot.values] if words else []
    for word in words:
        has_word = named([word], snapshot)
        for value in (value for value, its_words in values if word in its_words):
            has_word |= snapshot.having(*value)
        mentions = np.isin(snapshot.ids, index.with_term(root(word)))
        rarity = np.log(2 + len(found) / (1 + (has_word | mentions).sum()))
        found += rarity * np.maximum(has_word, IN_DESCRIPTION * mentions)
        total += rarity
    return found / (total or 1)
