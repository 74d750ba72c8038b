"""A picture of what the shopper leans to and away from."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render

from catalog.labels.shown import current_labels
from recommender.models import Feedback, Verdict
from recommender.reasons.evidence import Point
from recommender.suggestions import taste_of
from stylist.web.access import shopper_required
from stylist.web.request import Request

MOST_LABELS = 6
HEADINGS = {
    "style": "Styles",
    "colour": "Colours",
    "keyword": "Patterns and details",
    "item": "Kinds of piece",
    "material": "Materials",
    "occasion": "Occasions",
    "fit": "Fits",
    "brand": "Brands",
    "sleeve": "Sleeves",
    "length": "Lengths",
}


@dataclass(frozen=True)
class LeaningBar:
    """A point drawn from the middle of a plot 100 wide: to the right if it is in favour."""

    point: Point
    start: float
    width: float


@shopper_required
def your_style(request: Request) -> HttpResponse:
    taste = taste_of(request.shopper)
    leanings = taste.leanings() if taste.has_likes else {}
    longest = max((abs(p.log_odds) for points in leanings.values() for p in points), default=1)
    labels = current_labels()
    liked_rows = labels.snapshot.rows_of(taste.snapshot.ids[taste.liked])
    feedback = Feedback.objects.filter(shopper=request.shopper)
    context = {
        "labels": labels.leanings(liked_rows[liked_rows >= 0])[:MOST_LABELS],
        "plots": [
            (heading, [_bar(point, longest) for point in leanings[attribute]])
            for attribute, heading in HEADINGS.items()
            if attribute in leanings
        ],
        "seen": feedback.count(),
        "liked": feedback.filter(verdict=Verdict.LIKED).count(),
    }
    return render(request, "storefront/style.html", context)


def _bar(point: Point, longest: float) -> LeaningBar:
    width = round(max(1, 50 * abs(point.log_odds) / longest), 1)
    return LeaningBar(point, 50 if point.log_odds > 0 else round(50 - width, 1), width)
