"""The guesses that wait for staff, least sure first, and staff's answers to them.

The queue moves while staff read it: answered guesses leave, and the tagger learns from the answers
and changes the others. So nothing here counts on a guess's row or its position staying the same.
"""

from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Q

from catalog.corrections import correct_garment
from catalog.models import Garment
from catalog.vision.models import Guess

PAGE_SIZE = 24


class Bookmark(NamedTuple):
    """The last guess of a page, and the newest guess that there was when the page was shown."""

    confidence: float
    last_id: int
    newest_id: int

    @property
    def text(self) -> str:
        return "_".join(map(str, self))

    @classmethod
    def read(cls, text: str) -> "Bookmark | None":
        try:
            confidence, last_id, newest_id = text.split("_")
            bookmark = cls(float(confidence), int(last_id), int(newest_id))
        except ValueError:
            return None
        return bookmark if 0 <= bookmark.confidence <= 1 else None


@dataclass(frozen=True)
class QueuePage:
    guesses: list[Guess]
    next: Bookmark | None


def page_of_guesses(*, attribute: str = "", after: Bookmark | None = None) -> QueuePage:
    """Following each page's bookmark shows every guess, however the queue changes meanwhile."""
    newest_id = Guess.objects.aggregate(newest=Max("pk", default=0))["newest"]
    guesses = Guess.objects.filter(attribute=attribute) if attribute else Guess.objects.all()
    if after:
        guesses = guesses.filter(
            Q(confidence__gt=after.confidence)
            | Q(confidence=after.confidence, pk__gt=after.last_id)
            | Q(pk__gt=after.newest_id)  # A guess that changes is written as a new row.
        )
    found = list(guesses.select_related("garment").order_by("confidence", "pk")[: PAGE_SIZE + 1])
    if len(found) <= PAGE_SIZE:
        return QueuePage(found, None)
    last = found[PAGE_SIZE - 1]
    return QueuePage(found[:PAGE_SIZE], Bookmark(last.confidence, last.pk, newest_id))


@transaction.atomic
def settle_guess(*, garment: Garment, attribute: str, value: str) -> None:
    """Record staff's answer, whatever has become of the guess. "" keeps the attribute blank."""
    correct_garment(garment=garment, values={attribute: value})
    garment.guesses.filter(attribute=attribute).delete()
