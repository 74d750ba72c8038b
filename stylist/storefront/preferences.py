"""The shopper's settings: who they are, their limits and their mail."""

import numpy as np
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog.snapshot import current_snapshot
from core.tables.cells import plain_words
from stylist.storefront.forms import PreferencesForm
from stylist.web.access import shopper_required
from stylist.web.request import Request

RULE_ATTRIBUTES = (
    "material",
    "colour",
    "keyword",
    "style",
    "item",
    "fit",
    "sleeve",
    "length",
    "brand",
)
MOST_LISTED = 150  # of each attribute. A search finds the rest.
MOST_FOUND = 20


@shopper_required
def preferences(request: Request) -> HttpResponse:
    form = PreferencesForm(request.POST or None, shopper=request.shopper)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved. Your pages and emails now keep to these settings.")
        return redirect("settings")
    in_use, sought = _values_on_sale(), request.GET.get("find", "").strip()[:100]
    context = {
        "form": form,
        "rules": request.shopper.ruled_out,
        "rule_choices": [(a, sorted(names[:MOST_LISTED])) for a, names in in_use.items() if names],
        "has_unlisted": any(len(names) > MOST_LISTED for names in in_use.values()),
        "sought": sought,
        "found": _find_values(in_use, sought) if sought else [],
    }
    return render(request, "storefront/settings.html", context)


@shopper_required
@require_POST
def change_rules(request: Request) -> HttpResponse:
    """Add or remove one "never show me" rule, given as attribute:name."""
    shopper = request.shopper
    added, removed = (request.POST.get(key, "").split(":", 1) for key in ("add", "remove"))
    shopper.ruled_out = [rule for rule in shopper.ruled_out if rule not in (added, removed)]
    if tuple(added) in current_snapshot().columns:
        shopper.ruled_out.append(added)
    shopper.save(update_fields=["ruled_out"])
    return redirect(reverse("settings", fragment="never"))


def _values_on_sale() -> dict[str, list[str]]:
    """Each attribute's, the commonest first."""
    snapshot = current_snapshot()
    counts = snapshot.on_sale @ snapshot.matrix
    values: dict[str, list[str]] = {attribute: [] for attribute in RULE_ATTRIBUTES}
    for column in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        attribute, name = snapshot.values[column]
        if attribute in values:
            values[attribute].append(name)
    return values


def _find_values(values: dict[str, list[str]], sought: str) -> list[tuple[str, str]]:
    """The shortest first, so that a name which is typed in full is always among them."""
    key = _letters_of(sought)
    found = [(a, name) for a, names in values.items() for name in names if key in _letters_of(name)]
    return sorted(found, key=lambda value: len(value[1]))[:MOST_FOUND]


def _letters_of(name: str) -> str:
    return plain_words(name).replace(" ", "") or name
