"""One batch's pages: its progress, its columns, its review and its publishing."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from catalog.attributes import ATTRIBUTES
from catalog.batches.publish import discard_batch, unlisted
from catalog.batches.review import (
    CORRECTABLE,
    GROUPS,
    NO_LONGER_IN_REVIEW,
    correct_entry,
    count_groups,
)
from catalog.batches.start import build_links, change_encoding, confirm_columns
from catalog.formats.fields import CATALOGUE_FIELDS, CUSTOMER
from catalog.links import move_links
from catalog.models import Batch, Entry, Garment
from catalog.vocabulary import offered_values
from core.tables.csv_output import csv_lines
from stylist.mail.alert_schedule import alerts_to_follow
from stylist.mail.announcements import who_was_told, who_would_be_told
from stylist.publishing.feed import settle_feed_columns
from stylist.publishing.publish_and_mail import publish_batch
from stylist.staff.batches.forms import ShopAddressForm
from stylist.staff.batches.grid import Cell, rows_of
from stylist.staff.table_forms import ColumnsForm, EncodingForm
from stylist.web.access import staff_required
from stylist.web.downloads import csv_download
from stylist.web.request import Request

ROWS_A_PAGE = 25
PROBLEMS_SHOWN = 100
GROUP_LABELS = {
    "new": "New",
    "changed": "Changed",
    "unchanged": "Unchanged",
    "wild_price": "Price jumps",
    "no_photo": "No photo",
    "no_link": "No link",
    "sold_out": "Sold out",
    "not_suggested": "Not suggested",
    "hidden": "Hidden",
}


@staff_required
@require_safe
def detail(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    if batch.state == Batch.State.MAPPING:
        return redirect("batches:columns", pk)
    context: dict[str, Any] = {
        "batch": batch,
        "problems": batch.problems.all()[:PROBLEMS_SHOWN],
        "problem_count": batch.problems.count(),
    }
    if batch.state == Batch.State.REVIEW:
        context |= _review(request, batch) | _grid(request, batch)
    elif batch.state == Batch.State.PUBLISHED:
        context["garments"] = batch.garments.filter(status=Garment.Status.PUBLISHED)[:24]
        context["who_was_told"] = who_was_told(batch)
        context["alerts"] = alerts_to_follow(batch)
    return render(request, f"staff/batches/{batch.state}.html", context)


@staff_required
@require_safe
def progress(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    if batch.state != Batch.State.READING:
        return HttpResponseClientRefresh()
    return render(request, "staff/parts/progress.html", {"job": batch})


@staff_required
def columns(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    may_change = batch.state == Batch.State.REVIEW or batch.is_scheduled
    if batch.state != Batch.State.MAPPING and not (batch.samples and may_change):
        return redirect("batches:detail", pk)
    is_wrong_kind = any(field == CUSTOMER for field, *_ in batch.questions)
    form = ColumnsForm(
        request.POST or None,
        fields=[field for field in CATALOGUE_FIELDS if field.name != CUSTOMER or is_wrong_kind],
        mapping=batch.mapping,
        samples=dict(batch.samples),
        questions=batch.questions,
    )
    if form.is_valid() and batch.is_scheduled:
        settle_feed_columns(batch=batch, choices=form.choices_made)
        return redirect("batches:feed")
    if form.is_valid():
        confirm_columns(batch=batch, choices=form.choices_made)
        return redirect("batches:detail", pk)
    context = {
        "batch": batch,
        "form": form,
        "encoding_form": EncodingForm(initial={"encoding": batch.encoding}),
        "problems": batch.problems.all()[:PROBLEMS_SHOWN] if batch.error else [],
        "problem_count": batch.problems.count(),
    }
    return render(request, "staff/batches/columns.html", context)


@staff_required
@require_POST
def encoding(request: Request, pk: int) -> HttpResponse:
    if (form := EncodingForm(request.POST)).is_valid():
        change_encoding(batch=get_object_or_404(Batch, pk=pk), **form.cleaned_data)
    return redirect("batches:detail", pk)


@staff_required
@require_POST
def address(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form = ShopAddressForm(request.POST)
    if form.is_valid():
        move_links(old_address=request.shop.website, new_address=form.cleaned_data["website"])
        request.shop.website = form.cleaned_data["website"]
        request.shop.save()
        build_links(batch=batch, shop_address=request.shop.website)
    else:
        messages.error(request, "That is not a web address. Write it like shop.example.com.")
    return redirect("batches:detail", pk)


@staff_required
@require_POST
def correct(request: Request, pk: int) -> HttpResponse:
    """Save one cell of the grid, and answer with it as the vocabulary spells it."""
    field = request.headers.get("HX-Trigger-Name", "")
    if field not in CORRECTABLE:
        raise BadRequest("This field cannot be corrected here.")
    typed, error = request.POST.get(field, ""), ""
    try:
        correct_entry(entry=Entry(pk=pk), field=field, value=typed)
    except ValidationError as refusal:
        error = " ".join(refusal.messages)
    rows = rows_of(Entry.objects.filter(pk=pk).select_related("garment"), request.shop)
    if not rows:  # Someone has published or discarded it. The page's script marks the cell.
        return HttpResponse(NO_LONGER_IN_REVIEW, status=409, content_type="text/plain")
    cell = Cell(field, typed, error=error) if error else rows[0].cell(field)
    part = "choices" if field in ("audience", "status") else "cell"
    context = {"row": rows[0], "cell": cell, "action": request.path}
    return render(request, f"staff/batches/parts/{part}.html", context)


@staff_required
@require_POST
def publish(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    notify, is_whole = "notify" in request.POST, "is_whole_catalogue" in request.POST
    seen = request.POST.get("last_entry", "")
    if seen.isdecimal() and _last_entry(batch) > int(seen):
        messages.warning(request, "More garments have come since you opened this. See them first.")
    else:
        publish_batch(batch=batch, notify=notify, is_whole_catalogue=is_whole)
    return redirect("batches:detail", pk)


@staff_required
@require_POST
def discard(request: Request, pk: int) -> HttpResponse:
    if not discard_batch(batch=(batch := get_object_or_404(Batch, pk=pk))):
        return redirect("batches:detail", pk)
    if batch.holds_arrivals:
        source = batch.get_origin_display().lower()
        messages.success(
            request, f"They were discarded, and the {source} will not bring them again."
        )
    else:
        messages.success(request, "The upload was discarded. Nothing in the shop has changed.")
    return redirect("batches:list")


@staff_required
@require_safe
def problems(request: Request, pk: int) -> HttpResponseBase:
    rows = get_object_or_404(Batch, pk=pk).problems.values_list("row", "message")
    return csv_download(f"problems-{pk}.csv", csv_lines(["row", "problem"], rows.iterator()))


def _last_entry(batch: Batch) -> int:
    """A feed adds to its waiting batch, and staff should not publish what they have not seen."""
    return batch.entries.aggregate(last=Max("pk"))["last"] or 0


def _review(request: Request, batch: Batch) -> dict[str, Any]:
    may_retire = batch.is_whole_catalogue or not batch.is_scheduled
    return {
        "who_would_be_told": who_would_be_told(batch),
        "has_arrivals": batch.arrivals().exists(),
        "unlisted": unlisted(batch).count() if may_retire else 0,
        "last_entry": _last_entry(batch),
        "encoding_form": EncodingForm(initial={"encoding": batch.encoding}),
        "address_form": ShopAddressForm(initial={"website": request.shop.website}),
    }


def _grid(request: Request, batch: Batch) -> dict[str, Any]:
    counts = count_groups(batch)
    groups = [(name, label, counts[name]) for name, label in GROUP_LABELS.items() if counts[name]]
    shown = request.GET.get("show", "")
    if not counts.get(shown):
        shown = groups[0][0] if groups else "new"
    entries = batch.entries.filter(GROUPS[shown]).order_by("garment_id").prefetch_related("garment")
    page = Paginator(entries, ROWS_A_PAGE).get_page(request.GET.get("page"))
    return {
        "counts": counts,
        "groups": groups,
        "shown": shown,
        "page": page,
        "rows": rows_of(page, request.shop),
        "vocabulary": {name: offered_values(name) for name in ATTRIBUTES},
    }
