from django.http import HttpResponse
from django.shortcuts import render

from catalog.attributes import ATTRIBUTES, split_values
from recommender.models import Origin
from recommender.suggestions import taste_of
from stylist.accounts.access import Request, shopper_required
from stylist.storefront.params import visible_garment


@shopper_required
def garment(request: Request, pk: int) -> HttpResponse:
    shown = visible_garment(pk)
    taste = taste_of(request.shopper)
    snapshot, points = taste.snapshot, taste.points(shown)
    this = snapshot.ids == pk
    colours = (
        taste.within_limits & ~this & (snapshot.products == snapshot.products[this].max(initial=-1))
    )
    context = {
        "garment": shown,
        "on_sale": snapshot.on_sale[this].any(),
        "within_limits": taste.within_limits[this].any(),
        "sizes": split_values(shown.sizes),
        "facts": [(name, values) for name in ATTRIBUTES if (values := shown.values_of(name))],
        "other_colours": snapshot.garments(colours.nonzero()[0][:12]),
        "in_favour": [point for point in points if point.log_odds > 0],
        "against": [point for point in reversed(points) if point.log_odds < 0],
        "verdict": taste.verdicts.get(pk),
        "origin": Origin.BROWSE,
    }
    return render(request, "storefront/garment.html", context)
