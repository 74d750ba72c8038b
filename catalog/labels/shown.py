"""The labels that shoppers see: the published ones, as masks over the snapshot's rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catalog.labels.models import LABELS, Label, key_of
from catalog.models import CATALOG
from catalog.snapshot import Snapshot, current_snapshot
from core.arrays import Floats, Indices, Mask
from core.memory import remember_last
from core.versions import cached_on, stamps

OWN_FAMILY = "Our edits"
FEWEST_LIKES = 2
LEAST_LIFT = 1.25


@dataclass(frozen=True, eq=False)
class ShownLabels:
    """Labels that no garment on sale has are left out."""

    snapshot: Snapshot
    names: list[str]
    families: dict[str, list[str]]  # heading -> names
    masks: Mask  # labels x rows

    def having(self, name: str) -> Mask:
        if (index := self._indexes.get(key_of(name))) is None:
            return np.zeros(len(self.snapshot), bool)
        return self.masks[index]

    def garment_ids(self, name: str) -> Indices:
        return self.snapshot.ids[self.having(name)]

    def of(self, row: int) -> list[str]:
        return [self.names[index] for index in np.flatnonzero(self.masks[:, row])]

    def leanings(self, liked_rows: Sequence[int] | Indices) -> list[tuple[str, int]]:
        """Labels liked more often than the shop stocks them, with their likes, clearest first."""
        likes = self.masks[:, liked_rows].sum(axis=1)
        expected = self._shares * len(liked_rows)
        surprise = (likes - expected) / np.sqrt(expected + 1)
        leaning = (likes >= FEWEST_LIKES) & (likes >= LEAST_LIFT * expected)
        ranked = np.argsort(-surprise, kind="stable")
        return [(self.names[index], int(likes[index])) for index in ranked if leaning[index]]

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {key_of(name): index for index, name in enumerate(self.names)}

    @cached_property
    def _shares(self) -> Floats:
        on_sale = self.snapshot.on_sale
        return (self.masks & on_sale).sum(axis=1) / max(on_sale.sum(), 1)


@cached_on(CATALOG, LABELS)
def current_labels() -> ShownLabels:
    snapshot = current_snapshot()
    names, families, masks = [], defaultdict(list), []
    for name, family, mask in _published(snapshot.ids, stamps(LABELS)):
        if (mask & snapshot.on_sale).any():
            names.append(name)
            families[family].append(name)
            masks.append(mask)
    shape = (len(names), len(snapshot))
    return ShownLabels(snapshot, names, dict(families), np.array(masks, bool).reshape(shape))


@remember_last
def _published(ids: Indices, version: object) -> list[tuple[str, str, Mask]]:
    """Each label's name, family and garments, which a change of stock leaves as they are."""
    return [
        (each.name, each.family or OWN_FAMILY, np.isin(ids, np.frombuffer(each.garment_ids, "<i8")))
        for each in Label.objects.filter(is_published=True).order_by("pk")
    ]
