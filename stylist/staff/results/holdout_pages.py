"""Starting a hold-out test, and reading it."""

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from stylist.holdout.controls import start_holdout, stop_holdout
from stylist.holdout.forecast import PERCENTS, WEEKS, forecasts
from stylist.holdout.models import Holdout
from stylist.holdout.outcome import Outcome, outcome_of
from stylist.stores.health import orders_read_up_to
from stylist.web.access import staff_required
from stylist.web.request import Request


class HoldoutForm(forms.Form):
    percent = forms.TypedChoiceField(
        label="Share held out", choices=[(n, f"{n}%") for n in PERCENTS], coerce=int, initial=20
    )
    weeks = forms.TypedChoiceField(
        label="For", choices=[(n, f"{n} weeks") for n in WEEKS], coerce=int, initial=8
    )


def current_outcome(holdout: Holdout) -> Outcome:
    return outcome_of(holdout, store_read_up_to=orders_read_up_to())


@staff_required
def holdouts(request: Request) -> HttpResponse:
    form = HoldoutForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            start_holdout(**form.cleaned_data)
        except ValidationError as error:
            messages.error(request, error.message)
        return redirect("staff_holdouts")
    tests = list(Holdout.objects.order_by("-pk"))
    context = {"outcome": current_outcome(tests[0]) if tests else None, "earlier": tests[1:]}
    if tests and tests[0].is_running:
        return render(request, "staff/results/holdouts.html", context)
    foreseen = forecasts()
    planner = {
        "form": form,
        "has_forecasts": bool(foreseen),
        "percents": PERCENTS,
        "forecasts": [(weeks, [foreseen.get((weeks, n)) for n in PERCENTS]) for weeks in WEEKS],
    }
    return render(request, "staff/results/holdouts.html", context | planner)


@staff_required
@require_safe
def earlier_holdout(request: Request, pk: int) -> HttpResponse:
    outcome = current_outcome(get_object_or_404(Holdout, pk=pk))
    return render(request, "staff/results/holdouts.html", {"outcome": outcome})


@staff_required
@require_POST
def stop(request: Request, pk: int) -> HttpResponse:
    stop_holdout(holdout=get_object_or_404(Holdout, pk=pk))
    return redirect("staff_holdouts")
