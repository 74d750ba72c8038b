"""Every garment that a shopper has been mailed: the ledger's rows, and the ids of pruned ones."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import repeat

from core.bulk import insert_rows
from recommender.feedback import Pair
from stylist.mail.models import MailedGarment, PrunedGarments


def ever_mailed(user_ids: Collection[int]) -> list[Pair]:
    """A pair may come more than once."""
    # The ledger is read first, so that a row which is pruned meanwhile is not missed.
    pairs = list(MailedGarment.objects.filter(user__in=user_ids).values_list("user", "garment"))
    for user_id, garment_ids in _pruned(user_ids).items():
        pairs += zip(repeat(user_id), map(int, garment_ids))
    return pairs


def remember_pruned(pairs: Iterable[Pair]) -> None:
    """Call this in the transaction that deletes their rows, and in one process at a time."""
    added = defaultdict(list)
    for user_id, garment_id in pairs:
        added[user_id].append(str(garment_id))
    held = _pruned(added.keys())
    rows = ((pk, " ".join(dict.fromkeys(held.get(pk, []) + new))) for pk, new in added.items())
    insert_rows(
        PrunedGarments, ("user", "garment_ids"), rows, unique=["user"], update=["garment_ids"]
    )


def _pruned(user_ids: Collection[int]) -> dict[int, list[str]]:
    rows = PrunedGarments.objects.filter(user__in=user_ids).values_list("user", "garment_ids")
    return {user_id: garment_ids.split() for user_id, garment_ids in rows}
