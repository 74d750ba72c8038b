"""Work out which of an order's lines a refund was for, when an export gives only its amount."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

_ROUNDING = 0.021
# Discounts bring a refund below the listed price, and tax or postage above it.
_LEAST_SHARE, _MOST_SHARE = 0.7, 1.3
_MOST_COMBINATIONS = 5000


class Item(NamedTuple):
    garment: int
    quantity: int
    amount: float  # NaN if it is not known
    refunded_quantity: int = 0
    refunded_amount: float = 0
    refund_is_guessed: bool = False

    @property
    def price(self) -> float:
        return self.amount / self.quantity


def share_refund(items: Sequence[Item], refund: float, total: float = math.nan) -> list[Item]:
    """The items with their shares of an order's refund. `total` is what the order came to."""
    if not any(item.refunded_quantity for item in items):
        items = _guess_pieces(items, refund, total)
    return _share_money(items, refund)


def share_refund_of_net(items: Sequence[Item], refund: float, total: float) -> list[Item]:
    """The same, where refunded pieces have already been taken off the quantities."""
    unexplained = refund - sum(item.price * item.refunded_quantity for item in items)
    if sum(item.amount for item in items) + unexplained > total + _ROUNDING:
        return share_refund(items, refund, total)  # Money was refunded, and no piece taken off.
    fits = [
        (abs(unexplained - pieces * item.price), position, pieces)
        for position, item in enumerate(items)
        if item.price > 0 and unexplained > 0
        if (pieces := int(unexplained / item.price + _ROUNDING))
        if unexplained <= _MOST_SHARE * pieces * item.price
    ]
    items = list(items)
    if fits:
        _, position, pieces = min(fits)
        item = items[position]
        items[position] = item._replace(
            quantity=item.quantity + pieces,
            amount=item.amount + pieces * item.price,
            refunded_quantity=item.refunded_quantity + pieces,
        )
    return _share_money(items, refund)


def _guess_pieces(items: Sequence[Item], refund: float, total: float) -> list[Item]:
    """The pieces whose prices add up to the refund, or come nearest.

    Where it could have been one garment or another, both count as refunded: a missed like does
    less harm than a false one. Of two sizes of one garment, one was kept.
    """
    worth = sum(item.amount for item in items)
    if math.isnan(worth) or refund >= (total if total > 0 else worth) - _ROUNDING:
        is_guess = math.isnan(worth) and not refund >= total
        return [i._replace(refunded_quantity=i.quantity, refund_is_guessed=is_guess) for i in items]
    # The second is the refund without its share of tax and discounts.
    targets = [refund, refund * worth / total] if total > 0 else [refund]
    error, nearest = _nearest_combinations(items, targets)
    if not nearest:
        nearest = [tuple(_pieces_covered(item, refund) for item in items)]
    is_one_outcome = len({_by_garment(items, counts) for counts in nearest}) == 1
    return [
        item._replace(
            refunded_quantity=counts[0] if is_one_outcome else max(counts),
            refund_is_guessed=max(counts) > (min(counts) if error <= _ROUNDING else 0),
        )
        for item, counts in zip(items, zip(*nearest, strict=True), strict=True)
    ]


def _nearest_combinations(
    items: Sequence[Item], targets: Sequence[float]
) -> tuple[float, list[tuple[int, ...]]]:
    choices = [range(item.quantity + 1 if item.amount else 1) for item in items]
    if math.prod(map(len, choices)) > _MOST_COMBINATIONS:
        choices = [range(1)] * len(items)
        singles = [(0,) * n + (1,) + (0,) * (len(items) - n - 1) for n in range(len(items))]
    else:
        singles = []
    errors = []
    for counts in (*product(*choices), *singles[:_MOST_COMBINATIONS]):
        value = sum(count * item.price for count, item in zip(counts, items, strict=True))
        near = [abs(value - t) for t in targets if _LEAST_SHARE * value <= t <= _MOST_SHARE * value]
        if near:
            errors.append((min(near), counts))
    least = min(errors)[0] if errors else math.inf
    return least, [counts for error, counts in errors if error <= least + _ROUNDING]


def _pieces_covered(item: Item, refund: float) -> int:
    return min(item.quantity, int(refund / (_LEAST_SHARE * item.price))) if item.amount else 0


def _by_garment(items: Sequence[Item], counts: Sequence[int]) -> frozenset[tuple[int, int]]:
    pieces: Counter[int] = Counter()
    for item, count in zip(items, counts, strict=True):
        pieces[item.garment] += count
    return frozenset(pieces.items())


def _share_money(items: Sequence[Item], refund: float) -> list[Item]:
    """Among the refunded pieces, or if there are none among all. The rest was tax or postage."""
    values = [item.price * item.refunded_quantity for item in items]
    if not any(item.refunded_quantity for item in items):
        values = [item.amount for item in items]
    values = [0 if math.isnan(value) else value for value in values]
    share = min(1, refund / sum(values)) if sum(values) else 0
    return [i._replace(refunded_amount=v * share) for i, v in zip(items, values, strict=True)]
