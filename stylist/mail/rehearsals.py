"""What a mailing would choose now, with nothing recorded.

Where stock is shared out, a shopper's picks depend on everyone else's, so theirs are chosen too.
"""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile

from core.bulk import in_chunks
from core.versions import stamps
from recommender.sharing.choosers import FREELY, Chooser, StockChooser
from recommender.sharing.stock_pools import current_pools
from stylist.accounts.models import User
from stylist.mail.kinds import KINDS
from stylist.mail.kinds.base import AnyPick
from stylist.mail.kinds.weekly import PICKS, Weekly
from stylist.mail.models import Mailing
from stylist.mail.planning import CHUNK, chunks_to_plan, picking_for
from stylist.mail.stock_shares import PLACES, Picking, chooser_for, is_shared_out, with_prices
from stylist.shop.models import Shop

# A page cannot wait for a long list, so it goes through only this many chunks.
CHUNKS_PREVIEWED = 4
_DECIDING_FIELDS = ("pk", "kind", "planned_up_to", "grouping", "group_name", "customer_tag")

Picks = Mapping[int, Sequence[AnyPick]]


def preview_picks(mailing: Mailing, user_ids: Sequence[int]) -> Picks:
    """For some users in order of id, who are due a mailing that has not reached them."""
    if not is_shared_out(mailing):
        return KINDS[mailing.kind].choose_picks(mailing, user_ids, FREELY)
    pick = picking_for(mailing)
    chooser, picks = _chooser_for_preview(mailing, pick), dict[int, Sequence[AnyPick]]()
    for chunk in _chunks_up_to(user_ids[-1], mailing)[-CHUNKS_PREVIEWED:]:
        picks.update(pick(chunk, chooser))
    return {pk: picks[pk] for pk in user_ids if pk in picks}


def weekly_picks_of(user_ids: Sequence[int], *, count: int) -> Iterator[Sequence[AnyPick]]:
    """Each user's first picks in a weekly mail that started now, without its look."""
    mailing = Mailing(kind=Mailing.Kind.WEEKLY)
    shared = _shared_weekly(mailing, set(user_ids), count) if is_shared_out(mailing) else None
    for chunk in in_chunks(user_ids, CHUNK):
        picks = Weekly().choose_garments(chunk, FREELY, count=count) if shared is None else shared
        for pk in chunk:
            yield [pick for pick in picks.get(pk, ()) if not pick.in_look][:count]


def _shared_weekly(mailing: Mailing, wanted: Collection[int], count: int) -> Picks:
    """Those whom the mail would not go to share what is left after those whom it would."""
    weekly, picks = Weekly(), dict[int, Sequence[AnyPick]]()

    def pick_any(user_ids: Sequence[int], chooser: Chooser) -> Picks:
        return weekly.choose_garments(user_ids, chooser, count=max(count, PICKS), with_look=True)

    def pick_due(user_ids: Sequence[int], chooser: Chooser) -> Picks:
        return pick_any(weekly.due(mailing, user_ids), chooser)

    others = [
        pk
        for chunk in in_chunks(sorted(wanted), CHUNK)
        for pk in sorted(set(chunk).difference(weekly.due(mailing, chunk)))
    ]
    chooser = chooser_for(mailing, pick_due)
    for chunk in (
        chunks_to_plan(mailing) if others else _chunks_up_to(max(wanted, default=0), mailing)
    ):
        picks.update((pk, own) for pk, own in pick_due(chunk, chooser).items() if pk in wanted)
    if isinstance(chooser, StockChooser):
        chooser = with_prices(chooser, others, pick_any)
    for chunk in in_chunks(others, CHUNK):
        picks.update(pick_any(chunk, chooser))
    return picks


def _chooser_for_preview(mailing: Mailing, pick: Picking) -> Chooser:
    """A page asks several times, so a long list's prices are kept for up to a minute."""
    if not User.objects.all()[CHUNK:].exists():
        return chooser_for(mailing, pick)
    inputs = [getattr(mailing, name) for name in _DECIDING_FIELDS]
    stock = current_pools(), Shop.current().shoppers_a_unit, stamps(PLACES)
    kept = _kept_chooser((*inputs, *stock), minute=int(time.time() / 60))
    if not kept:
        kept.append(chooser_for(mailing, pick))
    return kept[0].copy()


@lru_cache(maxsize=1)
def _kept_chooser(inputs: object, minute: int) -> list[Chooser]:
    return []


def _chunks_up_to(user_id: int, mailing: Mailing) -> list[Sequence[int]]:
    return list(takewhile(lambda chunk: chunk[0] <= user_id, chunks_to_plan(mailing)))
