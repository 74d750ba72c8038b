"""The picks that the weekly mail would choose now, as tables. Nothing is recorded."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from catalog.models import Garment
from core.bulk import in_chunks
from core.tables.csv_output import csv_lines
from stylist.holdout.groups import held_out
from stylist.mail.kinds.weekly import PICKS, Weekly
from stylist.mail.messages.writer import MailCard, mail_card
from stylist.mail.planning import CHUNK
from stylist.mail.rehearsals import weekly_picks_of
from stylist.shop.links import Sizes, sizes_for_links
from stylist.shop.models import Shop

_PROFILE_FIELDS = ("sku", "name", "price", "link", "photo", "reason")


class ShownPick(NamedTuple):
    garment: Garment
    card: MailCard
    reason: str


def subscribers(shop: Shop) -> dict[int, str]:
    """The addresses of those who may be mailed picks, by id."""
    return dict(Weekly().recipients(shop).order_by("pk").values_list("pk", "email"))


def weekly_picks(
    *, emails: Mapping[int, str], count: int, shop: Shop
) -> Iterator[tuple[str, list[ShownPick]]]:
    """Each address with its picks, of which there may be none. A held-out shopper has none."""
    withheld = set(held_out().values_list("user", flat=True))
    chosen = weekly_picks_of([pk for pk in emails if pk not in withheld], count=count)
    shown: dict[int, tuple[Garment, MailCard]] = {}
    for chunk in in_chunks(list(emails), CHUNK):
        picks = {pk: next(chosen) for pk in chunk if pk not in withheld}
        new = {pick.garment_id for own in picks.values() for pick in own} - shown.keys()
        for pk, garment in Garment.objects.defer("description").in_bulk(new).items():
            shown[pk] = garment, mail_card(garment, shop)
        sizes = sizes_for_links(chunk, (garment for garment, _ in shown.values()))
        for pk in chunk:
            own = [ShownPick(*shown[pick.garment_id], pick.reason) for pick in picks.get(pk, ())]
            yield emails[pk], [_in_size(p, sizes[pk], shop) for p in own] if sizes.get(pk) else own


def _in_size(pick: ShownPick, sizes: Sizes, shop: Shop) -> ShownPick:
    link = shop.link_to(pick.garment, "email", sizes=sizes)
    return pick._replace(card=pick.card._replace(link=link)) if link else pick


def profile_lines(*, shop: Shop) -> Iterator[str]:
    """CSV for a mail tool: a row for each subscriber with picks, ready to print in a mail."""
    header = [f"stylist_{rank}_{name}" for rank in range(1, PICKS + 1) for name in _PROFILE_FIELDS]

    def cells(picks: list[ShownPick]) -> list[str]:
        filled = [
            cell
            for garment, card, reason in picks
            for cell in (garment.sku, card.name, card.price, card.link, card.photo, reason)
        ]
        return filled + [""] * (len(header) - len(filled))

    rows = weekly_picks(emails=subscribers(shop), count=PICKS, shop=shop)
    return csv_lines(["email", *header], ([email, *cells(own)] for email, own in rows if own))
