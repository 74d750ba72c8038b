import numpy as np
from django.http import HttpResponse
from django.shortcuts import render

from catalog.attributes import ATTRIBUTES, split_values
from catalog.labels.shown import current_labels
from recommender.models import Feedback, Origin
from recommender.suggestions import taste_of
from stylist.storefront.params import visible_garment
from stylist.web.access import shopper_required
from stylist.web.request import Request

MOST_COLOURS = 12


@shopper_required
def garment(request: Request, pk: int) -> HttpResponse:
    shown, taste = visible_garment(pk), taste_of(request.shopper)
    snapshot, case = taste.snapshot, taste.case_for(shown)
    verdicts = Feedback.objects.filter(shopper=request.shopper, garment=pk)
    this = snapshot.ids == pk
    siblings = np.isin(snapshot.products, snapshot.products[this]) & ~this & taste.within_limits
    context = {
        "garment": shown,
        "on_sale": snapshot.on_sale[this].any(),
        "within_limits": taste.within_limits[this].any(),
        "sizes": split_values(shown.sizes),
        "facts": [(name, values) for name in ATTRIBUTES if (values := shown.values_of(name))],
        "labels": _labels_of(pk),
        "other_colours": snapshot.garments(np.flatnonzero(siblings)[:MOST_COLOURS]),
        "in_favour": case.in_favour,
        "against": case.against,
        "verdict": verdicts.values_list("verdict", flat=True).first(),
        "origin": Origin.BROWSE,
    }
    return render(request, "storefront/garment.html", context)


def _labels_of(pk: int) -> list[str]:
    labels = current_labels()
    row = labels.snapshot.rows_of([pk])[0]
    return labels.of(row) if row >= 0 else []
