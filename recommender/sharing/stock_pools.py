"""The shop's counted stock, as a pool for each garment and one for each of its sizes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from catalog.attributes import ITEMS
from catalog.models import STOCK, Variant
from core.arrays import Floats, Indices, positions_in
from core.versions import cached_on
from recommender.needs import Needs
from recommender.sharing.places import UNLIMITED, PoolTable
from recommender.sizes import Match, match_size, parse_size

_KEY_OF_UNLIMITED = np.iinfo(np.int64).min
_ITEM_NUMBERS = {item: number for number, item in enumerate(ITEMS, start=1)}


class StockPools:
    """A pool's key outlasts changes of stock: minus its garment's id, or its first variant's id."""

    def __init__(self, variants: Sequence[tuple[int, int, str, int | None, bool]]) -> None:
        """Each variant's id, garment, size, quantity and whether it is in stock, in order of id."""
        units: dict[int, float] = defaultdict(float, {_KEY_OF_UNLIMITED: np.inf})
        sizes: dict[tuple[int, object], tuple[int, int, str]] = {}
        for pk, garment_id, label, quantity, in_stock in variants:
            # The leg lengths of one waist are one size to us.
            key, _, _ = sizes.setdefault((garment_id, parse_size(label)), (pk, garment_id, label))
            # What can be bought though none is left is made or ordered on demand.
            held = (quantity or np.inf) if in_stock else 0
            units[key] += held
            units[-garment_id] += held
        self.keys: Indices = np.array(sorted(units))
        self.units: Floats = np.array([units[key] for key in self.keys.tolist()])

        smallest_first = sorted(sizes.values(), key=lambda size: units[size[0]])
        keys, garment_ids, labels = (np.array([s[n] for s in smallest_first]) for n in range(3))
        self.garment_ids: Indices = -self.keys
        self.garment_ids[self.find(keys)] = garment_ids
        # Caching a method would make a cycle, which keeps old stock in memory.
        self._in_sizes = lru_cache(maxsize=256)(
            partial(_in_sizes, self.find(keys), self.find(-garment_ids), labels)
        )

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def counts_anything(self) -> bool:
        return len(self) > 1

    def find(self, keys: Indices) -> Indices:
        return np.maximum(positions_in(self.keys, keys), UNLIMITED).astype(np.int32)

    def table(
        self, garment_ids: Indices, items: Sequence[str], needs: Sequence[Needs]
    ) -> PoolTable:
        """For garments, each with its kind of item, and the shoppers who have these needs."""
        garments = self.find(-garment_ids)
        item_of = np.array([_ITEM_NUMBERS.get(item, 0) for item in items])
        row_of = np.zeros((len(needs), len(ITEMS) + 1), int)
        rows: dict[tuple[int, frozenset[str]], int] = {}
        for shopper, own in enumerate(needs):
            for item, sizes in own.sizes.items():
                if sizes and (number := _ITEM_NUMBERS.get(item)):
                    key = number, frozenset(sizes)
                    row_of[shopper, number] = rows.setdefault(key, len(rows) + 1)
        table = np.full((len(rows) + 1, len(garments)), UNLIMITED, np.int32)
        for (number, wanted), row in rows.items():
            np.copyto(table[row], self._in_sizes(wanted)[garments], where=item_of == number)
        return PoolTable(garments, table, row_of, item_of)


@cached_on(STOCK)
def current_pools() -> StockPools:
    counted = Variant.objects.filter(in_stock=True, quantity__gt=0).values("garment")
    variants = Variant.objects.filter(garment__in=counted).order_by("pk")
    return StockPools(list(variants.values_list("pk", "garment", "size", "quantity", "in_stock")))


def _in_sizes(
    pools: Indices, garments: Indices, labels: Indices, wanted: frozenset[str]
) -> Indices:
    """By a garment's pool, that of its size which fits. Of several, the one that comes last."""
    fitting = [
        label
        for label in set(labels.tolist())
        if any(match_size(size, [label]) is Match.FITS for size in wanted)
    ]
    fits = np.isin(labels, fitting)
    found = np.full(garments.max(initial=0) + 1, UNLIMITED, np.int32)
    found[garments[fits]] = pools[fits]
    return found
