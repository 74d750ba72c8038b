"""Bring the store's orders in. Its word on an order replaces whatever was held of that order."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property

from django.db.models import Q

from catalog.models import Variant
from stylist.customers.files.email_column import DELETED, read_email
from stylist.customers.files.garment_finder import GarmentFinder
from stylist.customers.files.order_statuses import Status
from stylist.customers.files.refunds import Item, share_refund
from stylist.customers.order_lines import ZERO, Line, add_up, are_of_one_time, plain_order_number
from stylist.customers.orders import lines_of_orders, replace_order_lines
from stylist.customers.suppressions import find_deleted
from stylist.stores.connector import Order, OrderItem
from stylist.stores.customers import addresses_here

UNKNOWN_GARMENT = "A line is for something that is not in the catalogue."

_UNPAID = (Status.WAITING, Status.UNPAID)
_FEW_ORDERS = 100
_PLACES = 3  # as an order line's amounts are stored


class OrderTaker:
    """For one sync, in which the catalogue stays the same."""

    def take(self, orders: Sequence[Order]) -> list[str]:
        """Returns why each order or line that is left out is."""
        causes: list[str] = []
        by_number = {plain_order_number(order.number): order for order in orders}
        buyers = _find_buyers(by_number, causes)
        finder, held = self._finder_for(orders), lines_of_orders(buyers)
        stale: dict[int, Line] = {}
        fresh: list[Line] = []
        for number, email in buyers.items():
            order = by_number[number]
            blank = Line(email, 0, order_number=number, at=order.at)
            lines = list(_read_lines(order, blank, finder))
            known = [line for line in lines if line]
            causes += [UNKNOWN_GARMENT] * (len(lines) - len(known))
            own = _own_lines(held.get(number, {}), blank, known, is_whole=all(lines))
            known = [] if order.status in _UNPAID else _added_up(known)
            if set(own.values()) != set(known):
                stale |= own
                fresh += known
        if stale or fresh:
            replace_order_lines(stale=stale, lines=fresh)
        return causes

    def _finder_for(self, orders: Sequence[Order]) -> GarmentFinder:
        """A few orders are not worth loading the whole catalogue for."""
        if len(orders) >= _FEW_ORDERS:
            return self._whole_finder
        namings = [item.naming for order in orders for item in order.items]
        ids, skus = ({getattr(n, code) for n in namings} - {""} for code in ("variant_id", "sku"))
        variants = Variant.objects.filter(Q(store_id__in=ids) | Q(sku__in=skus))
        return GarmentFinder(among=set(variants.values_list("garment", flat=True)))

    @cached_property
    def _whole_finder(self) -> GarmentFinder:
        return GarmentFinder()


def _find_buyers(orders: Mapping[str, Order], causes: list[str]) -> dict[str, str]:
    """The address for each usable order. Orders follow a customer who changes theirs."""
    customers = addresses_here({order.customer_id for order in orders.values()})
    buyers = {}
    for number, order in orders.items():
        if not isinstance(order.status, Status):
            causes.append(f"Its status, “{order.status[:40]}”, is not one that we know.")
            continue
        try:
            buyers[number] = customers.get(order.customer_id) or read_email(order.email)
        except ValueError as error:
            causes.append(str(error))
    deleted = find_deleted(set(buyers.values()) - set(customers.values()))
    causes += [DELETED for email in buyers.values() if email in deleted]
    return {number: email for number, email in buyers.items() if email not in deleted}


def _read_lines(order: Order, blank: Line, finder: GarmentFinder) -> Iterator[Line | None]:
    """None for a line whose garment is not known."""
    for item, is_guessed in _with_refunds(order):
        try:
            found = finder.find(item.naming)
        except ValueError:
            yield None
            continue
        amount = None if item.amount is None else round(max(item.amount, ZERO), _PLACES)
        yield Line(
            blank.email,
            found.garment_id,
            found.variant_id,
            found.size or item.naming.size,
            blank.order_number,
            item.quantity,
            amount,
            min(item.refunded_quantity, item.quantity),
            min(round(item.refunded_amount, _PLACES), amount or ZERO),
            is_guessed,
            blank.at,
        )


def _with_refunds(order: Order) -> list[tuple[OrderItem, bool]]:
    """Each item with all that was refunded of it, and whether that is a guess."""
    items = [item for item in order.items if item.quantity > 0]
    if order.status == Status.REFUNDED:
        return [
            (i._replace(refunded_quantity=i.quantity, refunded_amount=i.amount or ZERO), False)
            for i in items
        ]
    if order.unexplained_refund <= 0 or any(item.amount is None for item in items):
        return [(item, False) for item in items]
    priced = [
        Item(n, i.quantity, float(i.amount or 0), i.refunded_quantity) for n, i in enumerate(items)
    ]
    refund = order.unexplained_refund + sum(item.refunded_amount for item in items)
    shares = share_refund(priced, float(refund), float(order.total))
    return [
        (
            item._replace(
                refunded_quantity=share.refunded_quantity,
                refunded_amount=Decimal(share.refunded_amount),
            ),
            share.refund_is_guessed,
        )
        for item, share in zip(items, shares, strict=True)
    ]


def _added_up(lines: Sequence[Line]) -> list[Line]:
    by_garment = defaultdict(list)
    for line in lines:
        by_garment[line.garment_id].append(line)
    return [line for same in by_garment.values() for line in add_up(same)]


def _own_lines(
    held: Mapping[int, Line], blank: Line, lines: Sequence[Line], *, is_whole: bool
) -> dict[int, Line]:
    """A till may have used the same number, so two of buyer, time and garment must agree too.

    If a line's garment is not known, any held line of this buyer's may be that one, and stays.
    """
    garments = {line.garment_id for line in lines}
    own = {}
    for pk, line in held.items():
        is_buyer, is_garment = line.email == blank.email, line.garment_id in garments
        if (is_garment or is_whole) and is_buyer + is_garment + are_of_one_time(line, blank) >= 2:
            own[pk] = line
    return own
