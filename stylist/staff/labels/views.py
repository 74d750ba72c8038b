from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from catalog.labels import teach
from catalog.labels.consultations import request_consultation
from catalog.labels.models import Consultation, Label
from catalog.labels.tasks import sweep
from catalog.labels.trained_labels import TrainedLabels
from core.jobs import wake
from stylist.staff.labels.forms import DescriptionForm, NewLabelForm, SettingsForm, VerdictForm
from stylist.staff.labels.overview import summarise_labels
from stylist.staff.labels.teaching_page import TeachingPage
from stylist.web.access import staff_required
from stylist.web.request import Request


@staff_required
def index(request: Request) -> HttpResponse:
    form = NewLabelForm(request.POST or None)
    if form.is_valid():
        return redirect("staff_label", form.save().pk)
    context = {"form": form, "sections": summarise_labels()}
    return render(request, "staff/labels/index.html", context)


@staff_required
@require_safe
def label_page(request: Request, pk: int) -> HttpResponse:
    label = _label(pk)
    context = {
        "label": label,
        "teaching": TeachingPage(label, TrainedLabels.of(label), request.GET),
    }
    return render(request, "staff/labels/teach.html", context)


@staff_required
@require_POST
def verdict(request: Request, pk: int) -> HttpResponse:
    label, form = _label(pk), VerdictForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest("That is not a verdict on a garment of this shop.")
    garment, said = form.cleaned_data["garment"], form.cleaned_data["verdict"]
    applies = {"yes": True, "no": False, "none": False}.get(said)
    trained = teach.give_verdict(
        label=label, garment_id=garment.pk, applies=applies, to_group=said.endswith("none")
    )
    teaching = TeachingPage(label, trained, request.GET)
    if "in_gallery" in request.POST:
        # The gallery keeps its order, so that the next garment is still under the pointer.
        return _updated(request, teaching, card=teaching.cards_of([garment])[0])
    return _updated(request, teaching, answered=None if applies is None else garment, said=said)


@staff_required
@require_POST
def description(request: Request, pk: int) -> HttpResponse:
    label, form = _label(pk), DescriptionForm(request.POST)
    if "rewrite" in request.POST:
        trained = teach.rewrite_description(label=label)
    elif form.is_valid():
        trained = teach.edit_description(label=label, **form.cleaned_data)
    else:
        teaching = TeachingPage(label, TrainedLabels.of(label), request.GET)
        page = "updated" if request.htmx else "teach"
        context = {"label": label, "teaching": teaching, "refused": form["description"]}
        return render(request, f"staff/labels/{page}.html", context)
    return _updated(request, TeachingPage(label, trained, request.GET))


@staff_required
@require_POST
def publish(request: Request, pk: int) -> HttpResponse:
    label = _label(pk)
    teach.change_label(label=label, is_published="withdraw" not in request.POST)
    if not label.is_published:
        messages.success(request, f"Shoppers no longer see {label}. Its examples are kept.")
        return redirect("staff_label", pk)
    messages.success(request, f"Shoppers now see {label}, and new arrivals will get it too.")
    if settings.STYLIST_LLM_URL:
        request_consultation(label=label)
        wake(sweep)
    return redirect("staff_label", pk)


@staff_required
def details(request: Request, pk: int) -> HttpResponse:
    label, form = _label(pk), SettingsForm(request.POST or None, instance=_label(pk))
    if form.is_valid():
        changes = {field: getattr(form.instance, field) for field in (*form.fields, "key")}
        teach.change_label(label=label, **changes)
        messages.success(request, "Saved.")
        return redirect("staff_label", pk)
    groups = sorted(set(Label.objects.exclude(group="").values_list("group", flat=True)))
    context = {"label": label, "form": form, "groups": groups}
    return render(request, "staff/labels/settings.html", context)


@staff_required
@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    label = _label(pk)
    teach.delete_label(label=label)
    messages.success(request, f"{label} and its examples are deleted.")
    return redirect("staff_labels")


@staff_required
def consult(request: Request, pk: int) -> HttpResponse:
    """POST asks the language model. The page polls by GET, and reloads once the answers are in."""
    label = _label(pk)
    if not settings.STYLIST_LLM_URL:
        raise Http404
    if request.method == "POST":
        request_consultation(label=label)
        wake(sweep)
    elif request.htmx:
        if consultation := Consultation.objects.filter(label=label, finished_at=None).first():
            context = {"label": label, "consultation": consultation}
            return render(request, "staff/labels/consultation.html", context)
        return HttpResponseClientRefresh()
    return redirect("staff_label", pk)


def _label(pk: int) -> Label:
    return get_object_or_404(Label, pk=pk)


def _updated(request: Request, teaching: TeachingPage, **context: Any) -> HttpResponse:
    if not request.htmx:
        return redirect(teaching.address + teaching.place)
    context |= {"label": teaching.label, "teaching": teaching}
    return render(request, "staff/labels/updated.html", context)
