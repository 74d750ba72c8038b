"""The page where staff push a collection, or hold one back, between two dates."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from catalog.models import Garment
from recommender.models import CollectionRule
from stylist.staff.listed_values import counted_values, is_long, spelling_in
from stylist.web.access import staff_required
from stylist.web.request import Request

FURTHEST_AHEAD = timedelta(days=366)


class RuleForm(forms.Form):
    collection = forms.ChoiceField()
    action = forms.ChoiceField(
        label="What to do",
        choices=CollectionRule.Action.choices,
        initial=CollectionRule.Action.PUSH,
        widget=forms.RadioSelect,
    )
    first_day = forms.DateField(widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"))
    last_day = forms.DateField(widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"))

    def __init__(self, *args: Any, in_stock: dict[str, int], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        today = timezone.localdate()
        self.initial = {"first_day": today, "last_day": today + timedelta(days=13)}
        self.fields["collection"].choices = [  # type: ignore[attr-defined]
            (name, f"{name} ({count:,} in stock)") for name, count in in_stock.items()
        ]
        self._collections = list(in_stock.items())
        if is_long(self._collections):
            self.fields["collection"] = forms.CharField(help_text="Type its name.")

    def clean_collection(self) -> str:
        if not (name := spelling_in(self._collections, self.cleaned_data["collection"])):
            raise forms.ValidationError("The shop has no collection of that name.")
        return name

    def clean_last_day(self) -> date:
        first, last = self.cleaned_data.get("first_day"), self.cleaned_data["last_day"]
        if last < timezone.localdate():
            raise forms.ValidationError("That day has passed.")
        if last > timezone.localdate() + FURTHEST_AHEAD:
            raise forms.ValidationError("That is more than a year from now.")
        if first and last < first:
            raise forms.ValidationError("That is before the first day.")
        return last

    def values(self) -> dict[str, Any]:
        """By the rule's fields. The days are whole, and the shop's."""
        values, zone = dict(self.cleaned_data), timezone.get_current_timezone()
        first = max(values.pop("first_day"), timezone.localdate())
        last = values.pop("last_day")
        return values | {
            "starts_at": datetime.combine(first, time.min, zone),
            "ends_at": datetime.combine(last, time.max, zone),
        }


@staff_required
def rule_list(request: Request) -> HttpResponse:
    in_stock, now = _collections(), timezone.now()
    form = RuleForm(request.POST or None, in_stock=in_stock)
    if form.is_valid():
        CollectionRule.objects.get_or_create(**form.values())
        messages.success(request, "The rule is saved.")
        return redirect("staff_collection_rules")
    counts = {name.lower(): count for name, count in in_stock.items()}
    rules = CollectionRule.objects.filter(ends_at__gt=now).order_by("starts_at", "pk")
    context = {
        "form": form,
        "has_collections": bool(in_stock),
        "rules": [(r, r.starts_at <= now, counts.get(r.collection.lower(), 0)) for r in rules],
    }
    return render(request, "staff/collection_rules.html", context)


@staff_required
@require_POST
def remove_rule(request: Request, pk: int) -> HttpResponse:
    CollectionRule.objects.filter(pk=pk).delete()
    messages.success(request, "The rule is removed.")
    return redirect("staff_collection_rules")


def _collections() -> dict[str, int]:
    """How many garments each has in stock. One that is yet to go on sale can have a rule too."""
    listed = counted_values(Garment.objects.exclude(status=Garment.Status.RETIRED), "collections")
    names = [name for name, _ in listed]
    return dict(counted_values(Garment.objects.on_sale(), "collections", kept=names))
