"""The shopper's settings: who they are, their limits and their mail."""

import numpy as np
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog.snapshot import current_snapshot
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


@shopper_required
def preferences(request: Request) -> HttpResponse:
    form = PreferencesForm(request.POST or None, shopper=request.shopper)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved. Your pages and emails now keep to these settings.")
        return redirect("settings")
    context = {"form": form, "rules": request.shopper.ruled_out, "rule_choices": _rule_choices()}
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


def _rule_choices() -> list[tuple[str, list[str]]]:
    snapshot = current_snapshot()
    on_sale = [snapshot.values[c] for c in np.flatnonzero(snapshot.on_sale @ snapshot.matrix)]
    choices = [(a, [name for of, name in on_sale if of == a]) for a in RULE_ATTRIBUTES]
    return [(attribute, names) for attribute, names in choices if names]
