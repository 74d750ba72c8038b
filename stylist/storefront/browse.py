"""The whole catalogue, filtered by attributes and sorted by the shopper's taste."""

from dataclasses import dataclass

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from catalog.attributes import ATTRIBUTES, ITEMS, Mark
from catalog.labels.shown import current_labels
from catalog.marks import marked
from catalog.snapshot import Snapshot
from core.arrays import Mask
from recommender.models import Origin
from recommender.suggestions import taste_of
from stylist.web.access import shopper_required
from stylist.web.request import Request

PAGE_SIZE = 24
OPTIONS_A_FILTER = 60
MARKS = {"new": Mark.NEW, "sale": Mark.REDUCED}  # by their word in the address


@dataclass(frozen=True)
class Filter:
    name: str
    chosen: str
    options: list[str]


@shopper_required
def browse(request: Request) -> HttpResponse:
    taste = taste_of(request.shopper)
    snapshot = taste.snapshot
    chosen = {name: value for name in ATTRIBUTES if (value := request.GET.get(name))}
    masks = {name: snapshot.having(name, value) for name, value in chosen.items()}
    labels = current_labels()
    if label := request.GET.get("label"):
        labelled = labels.snapshot.ids[labels.having(label)]
        chosen["label"], masks["label"] = label, np.isin(snapshot.ids, labelled)
    marks = {word: marked(mark, snapshot) for word, mark in MARKS.items()}
    if (show := request.GET.get("show", "")) in marks:
        chosen["show"], masks["show"] = show.capitalize(), marks[show]
    matching = _all_of([snapshot.on_sale, *masks.values()])
    rows = taste.ranked(matching & taste.within_limits)
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    filters = _filters(snapshot, taste.within_limits, chosen, masks)
    context = {
        "page": page,
        "cards": [(g, taste.verdicts.get(g.pk)) for g in snapshot.garments(page.object_list)],
        "items": [item for item in ITEMS if item in filters["item"].options],
        "show": show if "show" in chosen else "",
        "marks": [word for word, has in marks.items() if (has & taste.within_limits).any()],
        "filters": [f for f in filters.values() if f.name != "item" and f.options],
        "label_families": labels.families,
        "chosen": chosen,
        "limit": None if len(rows) else taste.emptied_by(matching, shows_rated=True),
        "origin": Origin.BROWSE,
    }
    return render(request, "storefront/browse.html", context)


def _filters(
    snapshot: Snapshot, shown: Mask, chosen: dict[str, str], masks: dict[str, Mask]
) -> dict[str, Filter]:
    """Each filter offers its commonest values among the garments that the other filters leave."""
    with_all = _all_of([shown, *masks.values()]) @ snapshot.matrix
    filters = {}
    for index, name in enumerate(ATTRIBUTES):
        others = [mask for other, mask in masks.items() if other != name]
        counts = _all_of([shown, *others]) @ snapshot.matrix if name in masks else with_all
        columns = np.flatnonzero((snapshot.attribute_of == index) & (counts > 0))
        commonest = columns[np.argsort(-counts[columns], kind="stable")[:OPTIONS_A_FILTER]]
        options = {snapshot.values[column][1] for column in commonest} | {chosen.get(name, "")}
        filters[name] = Filter(name, chosen.get(name, ""), sorted(options - {""}, key=str.casefold))
    return filters


def _all_of(masks: list[Mask]) -> Mask:
    return np.logical_and.reduce(masks)
