from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from catalog.batches.waiting_arrivals import declined_garments, waiting_batch
from catalog.models import Batch
from stylist.mail.delivery.rate_limits import ramp_limits, set_ramp
from stylist.staff.store.forms import ChoicesForm, ConfirmForm, ConnectForm, KeysForm
from stylist.stores import connection
from stylist.stores.api_session import StoreError
from stylist.stores.health import held_reading, store_warning
from stylist.stores.models import Part, Store
from stylist.stores.shopify.connector import SCOPES
from stylist.web.access import staff_required
from stylist.web.request import Request


@staff_required
def store(request: Request) -> HttpResponse:
    if not (stored := Store.objects.first()):
        return render(request, "staff/store/choose.html")
    return (_status if stored.is_confirmed else _confirm)(request, stored)


@staff_required
@sensitive_post_parameters("key", "secret")
def connect(request: Request, platform: str) -> HttpResponse:
    if platform not in Store.Platform.values:
        raise Http404
    if Store.connected():
        return redirect("staff_store")
    form = ConnectForm(request.POST or None, platform=platform)
    if form.is_valid():
        try:
            connection.try_store(
                platform=platform, address=form.cleaned_data["address"], keys=form.keys
            )
        except StoreError as error:
            form.add_error(None, str(error))
        else:
            return redirect("staff_store")
    return _keys_page(request, form, Store(platform=platform))


@staff_required
@sensitive_post_parameters("key", "secret")
def keys(request: Request) -> HttpResponse:
    if not (stored := Store.connected()):
        return redirect("staff_store")
    form = KeysForm(request.POST or None, platform=stored.platform)
    if form.is_valid():
        try:
            connection.replace_keys(store=stored, keys=form.keys)
        except StoreError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The new keys work, and have replaced the old ones.")
            return redirect("staff_store")
    return _keys_page(request, form, stored)


@staff_required
@require_POST
def sync_now(request: Request) -> HttpResponse:
    connection.drop_held_reading()
    connection.sync_soon()
    return redirect("staff_store")


@staff_required
@require_POST
def offer_again(request: Request) -> HttpResponse:
    connection.offer_discarded_again(store=get_object_or_404(Store))
    return redirect("staff_store")


@staff_required
@require_POST
def retire_others(request: Request) -> HttpResponse:
    count = connection.retire_garments_not_in_store()
    messages.success(request, f"Garments taken off sale: {count:,}.")
    return redirect("staff_store")


@staff_required
@require_POST
def disconnect(request: Request) -> HttpResponse:
    if stored := Store.objects.first():
        connection.disconnect_store(store=stored)
        messages.success(
            request, "The keys are erased. Garments, customers and orders stay as they are."
        )
    return redirect("staff_store")


def _keys_page(request: Request, form: KeysForm, stored: Store) -> HttpResponse:
    context = {"form": form, "store": stored, "scopes": SCOPES}
    return render(request, "staff/store/keys.html", context)


def _confirm(request: Request, stored: Store) -> HttpResponse:
    form = ConfirmForm(request.POST or None, store=stored)
    if not form.is_valid():
        return render(request, "staff/store/confirm.html", {"form": form, "store": stored})
    if days := form.cleaned_data.get("ramp_days"):
        set_ramp(limits=ramp_limits(shoppers=stored.counts[Part.CUSTOMERS], days=days))
    stop_feed = form.cleaned_data.get("stop_feed", False)
    connection.confirm_store(store=stored, choices=form.choices, stop_feed=stop_feed)
    return redirect("staff_store")


def _status(request: Request, stored: Store) -> HttpResponse:
    form = ChoicesForm(request.POST or None, store=stored)
    if form.is_valid():
        connection.change_choices(choices=form.choices)
        messages.success(request, "Saved.")
        return redirect("staff_store")
    bookmarks = {bookmark.part: bookmark for bookmark in stored.bookmarks.all()}
    context: dict[str, Any] = {
        "form": form,
        "store": stored,
        "is_syncing": stored.lease or stored.due_at <= timezone.now(),
        "warning": store_warning(),
        "bookmarks": [bookmarks[part] for part in Part.values if part in bookmarks],
        "held": held_reading(),
        "waiting": waiting_batch(Batch.Origin.STORE),
        "declined": declined_garments(Batch.Origin.STORE).count(),
        "others": connection.garments_not_in_store().count(),
    }
    return render(request, "staff/store/status.html", context)
