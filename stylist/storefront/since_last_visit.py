"""What has changed for a shopper since they last opened "For you"."""

from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.http import HttpResponse
from django.utils import timezone
from django.views.decorators.http import require_POST

from catalog.marks import new_since
from catalog.models import Garment
from recommender.liked_news import liked_news
from recommender.suggestions import Suggestion, Taste
from stylist.shop.visits import note_visit, previous_visit
from stylist.web.access import shopper_required
from stylist.web.request import Request

MOST_LIKED = 8
MOST_NEW = 4
BEFORE_A_FIRST_VISIT = timedelta(days=7)
FURTHEST_BACK = timedelta(days=30)


class Changes(NamedTuple):
    has_visited: bool
    liked: list[Suggestion]  # reduced, or back in stock
    new: list[Suggestion]

    @property
    def garment_ids(self) -> list[int]:
        return [suggestion.garment.pk for suggestion in (*self.liked, *self.new)]


def changes_for(request: Request, taste: Taste) -> Changes:
    user, now = request.user, timezone.now()
    visited_at = previous_visit(user.pk)
    since = max(visited_at, now - FURTHEST_BACK) if visited_at else now - BEFORE_A_FIRST_VISIT
    news = liked_news([user.pk], since=since, until=now).get(user.pk, [])[:MOST_LIKED]
    garments = Garment.objects.in_bulk([one.garment_id for one in news])
    liked = [Suggestion(garments[n.garment_id], n.describe(request.shop.money)) for n in news]

    arrived = new_since(max(since, user.date_joined), taste.snapshot) & taste.allowed
    if arrived.any():  # As in mail, a new piece must suit them at least as well as most do.
        arrived &= ~taste.passed & (taste.scores >= np.median(taste.scores[taste.allowed]))
    new = taste.suggest(MOST_NEW, among=arrived) if arrived.any() else []
    return Changes(visited_at is not None, liked, new)


@shopper_required
@require_POST
def seen(request: Request) -> HttpResponse:
    """The page posts here once it has loaded, since opening it must change nothing."""
    note_visit(user_id=request.user.pk)
    return HttpResponse(status=204)
