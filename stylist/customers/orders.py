"""Store order lines, and tell the recommender what each shopper has kept."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from operator import attrgetter
from typing import Any

from django.db import transaction

from catalog.models import Garment
from core.bulk import in_chunks, insert_rows, update_rows
from core.queries import ids_by
from recommender.feedback import Bought, record_purchases
from recommender.models import Shopper
from stylist.customers.models import OrderLine, Return
from stylist.customers.order_lines import Line, add_up, find_repeats, merge, take_off_returns
from stylist.customers.profiles import add_shoppers

_SALE_FIELDS = Line._fields[1:]
_RETURN_FIELDS = ("garment_id", "order_number", "size", "quantity", "at", "has_time")

_Key = tuple[str, int]  # a buyer's address and a garment's id
_Order = tuple[str, str]  # a buyer's address and an order's number


@transaction.atomic
def apply_order_lines(*, lines: Sequence[Line]) -> int:
    """Add new lines and update known ones. Doing it again changes nothing.

    Give an order's lines together, and a large import in chunks. A sale to an unknown address
    adds that customer, without consent, unless they had deleted their account.
    Returns how many lines, given as kept, stand refunded all the same.
    """
    add_shoppers(emails={line.email for line in lines if line.quantity})
    buyers = Shopper.objects.select_for_update(of=["self"], no_key=True).order_by("pk")
    ids = ids_by(buyers, "user__email", {line.email for line in lines})
    lines = [line for line in lines if line.email in ids]
    returns = _store_returns(ids, [line for line in lines if line.quantity < 0])
    standing = _store_sales(ids, lines, returns)
    _record_likes(ids, standing)
    gone = {key for key, sales in standing.items() if not any(sale.is_kept for sale in sales)}
    return sum(line.is_kept for line in lines if (line.email, line.garment_id) in gone)


@transaction.atomic
def replace_order_lines(*, stale: Mapping[int, Line], lines: Sequence[Line]) -> None:
    """For a source that knows better than what is held. `stale` are held lines by their ids."""
    for pks in in_chunks(list(stale)):
        OrderLine.objects.filter(pk__in=pks).delete()
    apply_order_lines(lines=lines)
    if emptied := _by_key(stale.values()).keys() - _by_key(lines).keys():
        ids = ids_by(Shopper.objects.all(), "user__email", {email for email, _ in emptied})
        held = _held(OrderLine, _SALE_FIELDS, Line, ids)
        _record_likes(ids, {key: list(held[key].values()) for key in emptied if key[0] in ids})


def lines_of_orders(numbers: Iterable[str]) -> dict[str, dict[int, Line]]:
    """The held lines with each of these order numbers, by their ids."""
    found: dict[str, dict[int, Line]] = defaultdict(dict)
    stored = OrderLine.objects.values_list("pk", "shopper__user__email", *_SALE_FIELDS)
    for some in in_chunks(list(numbers)):
        for pk, *values in stored.filter(order_number__in=some):
            line = Line._make(values)
            found[line.order_number][pk] = line
    return found


def adult_clothing_among(garment_ids: Iterable[int]) -> set[int]:
    """Only these count as a like. A gift card or a child's coat says nothing of its buyer."""
    adult = Garment.objects.filter(audience=Garment.Audience.ADULT).values_list("pk", flat=True)
    chunks = in_chunks(list(garment_ids))
    return {pk for chunk in chunks for pk in adult.filter(pk__in=chunk)}


def _record_likes(ids: Mapping[str, int], standing: Mapping[_Key, list[Line]]) -> None:
    clothing = adult_clothing_among({garment for _, garment in standing})
    latest = {
        (ids[email], garment): _latest_kept(sales)
        for (email, garment), sales in standing.items()
        if garment in clothing
    }
    record_purchases(latest=latest)


def _store_returns(ids: Mapping[str, int], lines: Sequence[Line]) -> dict[_Key, list[Line]]:
    """Add the new returns, and give all that these buyers have made."""
    held = _held(Return, _RETURN_FIELDS, _return_line, ids)
    returns = {key: list(by_id.values()) for key, by_id in held.items()}
    added, changed = [], []
    for key, news in _by_key(lines).items():
        pks, known, heard = list(held.get(key, ())), returns.setdefault(key, []), add_up(news)
        repeats = find_repeats(known, heard)
        for position, line in enumerate(heard):
            if (old := repeats.get(position)) is None:
                known.append(line)
                added.append((ids[line.email], *attrgetter(*_RETURN_FIELDS)(line)))
            elif line.quantity < known[old].quantity:
                known[old] = line
                changed.append((line.quantity, pks[old]))
    insert_rows(Return, ("shopper", *_RETURN_FIELDS), added)
    update_rows(Return, ["quantity"], changed)
    return returns


def _store_sales(
    ids: Mapping[str, int], lines: Sequence[Line], returns: Mapping[_Key, list[Line]]
) -> dict[_Key, list[Line]]:
    """Gives all the sales, old and new, of each buyer and garment that the lines bear on."""
    held = _held(OrderLine, _SALE_FIELDS, Line, ids)
    growth = _refund_growth(chain.from_iterable(map(dict.values, held.values())), lines)
    standing, added, changed, dropped = {}, [], [], []
    for key, news in _by_key(lines).items():
        old = held.get(key, {})
        # Most lines have nothing to settle: they are the first of their kind, or just as held.
        is_plain = len(news) == 1 and news[0].quantity > 0 and key not in returns
        if is_plain and (not old or news == [*old.values()]):
            standing[key] = news
            added += [] if old else news
            continue
        updated, new = _settle(old, news, returns.get(key, []), growth)
        changed += [(*line[1:], pk) for pk, line in updated.items() if line != old[pk]]
        dropped += [pk for pk in old if pk not in updated]
        added += new
        if old or new or key in returns:
            standing[key] = [*updated.values(), *new]
    OrderLine.objects.filter(pk__in=dropped).delete()
    update_rows(OrderLine, _SALE_FIELDS, changed)
    rows = ((ids[line.email], *line[1:]) for line in added)
    insert_rows(OrderLine, ("shopper", *_SALE_FIELDS), rows)
    return standing


def _by_key(lines: Iterable[Line]) -> dict[_Key, list[Line]]:
    grouped = defaultdict(list)
    for line in lines:
        grouped[line.email, line.garment_id].append(line)
    return grouped


def _held(
    model: type[OrderLine | Return],
    fields: Sequence[str],
    as_line: Callable[..., Line],
    ids: Mapping[str, int],
) -> dict[_Key, dict[int, Line]]:
    emails = {pk: email for email, pk in ids.items()}
    held: dict[_Key, dict[int, Line]] = defaultdict(dict)
    stored = model.objects.order_by("pk").values_list("pk", "shopper", *fields)
    for shoppers in in_chunks(list(emails)):
        for pk, shopper, *values in stored.filter(shopper__in=shoppers):
            line = as_line(emails[shopper], *values)
            held[line.email, line.garment_id][pk] = line
    return held


def _return_line(email: str, *values: Any) -> Line:
    return Line(email, **dict(zip(_RETURN_FIELDS, values, strict=True)))


def _refund_growth(held: Iterable[Line], heard: Iterable[Line]) -> dict[_Order, Decimal]:
    """For each order of which a refund was heard, how much more that is than was held."""
    growth: dict[_Order, Decimal] = defaultdict(Decimal)
    for line in heard:
        if line.refunded_quantity or line.refunded_amount:
            growth[line.email, line.order_number] += line.refunded_amount
    for line in held:
        if line.refunded_amount and (line.email, line.order_number) in growth:
            growth[line.email, line.order_number] -= line.refunded_amount
    return growth


def _settle(
    held: Mapping[int, Line],
    heard: Sequence[Line],
    returns: Sequence[Line],
    growth: Mapping[_Order, Decimal],
) -> tuple[dict[int, Line], list[Line]]:
    """One buyer's lines for one garment as they now stand: the held ones by id, and the new."""
    # A line without a number may have been stored before its order was known to be unpaid.
    unpaid = {line.at for line in heard if not line.quantity and line.order_number and line.at}
    pks = [pk for pk, line in held.items() if line.order_number or line.at not in unpaid]
    lines = [held[pk] for pk in pks]
    sales = add_up(line for line in heard if line.quantity > 0)
    repeats = find_repeats(lines, sales)
    for position, sale in enumerate(sales):
        if (known := repeats.get(position)) is None:
            lines.append(sale)
        else:
            refund_growth = growth.get((sale.email, sale.order_number))
            lines[known] = merge(lines[known], sale, refund_growth=refund_growth)
    if returns:
        lines = take_off_returns(lines, returns)
    return dict(zip(pks, lines, strict=False)), lines[len(pks) :]


def _latest_kept(lines: Sequence[Line]) -> Bought | None:
    """When, and in what size, unless the order leaves that in doubt."""
    if len(lines) == 1:
        return (lines[0].at, lines[0].size) if lines[0].is_kept else None
    if not (kept := [line for line in lines if line.is_kept]):
        return None
    last = max(kept, key=lambda line: line.at.timestamp() if line.at else 0)
    together = [line for line in lines if line.at == last.at]
    sizes = {line.size for line in together if line.is_kept or line.refund_is_guessed}
    return last.at, last.size if len(sizes) == 1 else ""
