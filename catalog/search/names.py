"""Which garments have a word in their name or their attributes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from catalog.language.spelling import stems
from catalog.models import Garment
from catalog.snapshot import Snapshot
from core.arrays import Floats, Mask


class NameIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._ids: dict[str, list[int]] = defaultdict(list)
        for pk, name in Garment.objects.on_sale().values_list("pk", "name"):
            for word in stems(name):
                self._ids[word].append(pk)
        self._values: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for value in snapshot.values:
            for word in stems(value[1]):
                self._values[word].append(value)

    def named(self, word: str) -> Mask:
        return np.isin(self._snapshot.ids, self._ids.get(word, ()))

    def share_found(self, words: Sequence[str]) -> Floats:
        """For each garment, how much of the words it has, from 0 to 1. Rare words count most."""
        found, total = np.zeros(len(self._snapshot)), 0.0
        for word in words:
            has_word = self.named(word)
            for value in self._values.get(word, ()):
                has_word |= self._snapshot.having(*value)
            rarity = np.log(2 + len(found) / (1 + has_word.sum()))
            found += rarity * has_word
            total += rarity
        return found / (total or 1)


@lru_cache(maxsize=1)
def name_index(snapshot: Snapshot) -> NameIndex:
    return NameIndex(snapshot)
