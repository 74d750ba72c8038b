"""The page where staff set up the stock feed and see how it is doing."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from catalog.batches.waiting_arrivals import declined_garments, offer_declined_again, waiting_batch
from catalog.models import Batch, Feed
from core.jobs import unclaimed
from stylist.publishing import feed as feeds
from stylist.staff.batches.forms import FeedForm
from stylist.web.access import staff_required
from stylist.web.request import Request


@staff_required
def feed(request: Request) -> HttpResponse:
    form = FeedForm(request.POST or None, instance=Feed.objects.first())
    if form.is_valid():
        feeds.save_feed(values=form.cleaned_data)
        return redirect("batches:feed")
    now, stored = timezone.now(), Feed.objects.first()
    readings = Batch.objects.filter(origin=Batch.Origin.FEED, holds_arrivals=False)
    ended = readings.exclude(state__in=[Batch.State.READING, Batch.State.DISCARDED])
    context = {
        "form": form,
        "feed": stored,
        "is_reading": stored and (stored.due_at <= now or Feed.objects.exclude(unclaimed())),
        "last": ended.order_by("pk").last(),
        "waiting": waiting_batch(Batch.Origin.FEED),
        "declined": declined_garments(Batch.Origin.FEED).count(),
    }
    return render(request, "staff/batches/feed.html", context)


@staff_required
@require_POST
def read_feed_now(request: Request) -> HttpResponse:
    feeds.read_feed_soon()
    return redirect("batches:feed")


@staff_required
@require_POST
def offer_again(request: Request) -> HttpResponse:
    offer_declined_again(origin=Batch.Origin.FEED)
    feeds.read_feed_soon()
    return redirect("batches:feed")


@staff_required
@require_POST
def remove_feed(request: Request) -> HttpResponse:
    feeds.remove_feed()
    messages.success(request, "The feed is no longer read. Your garments stay as they are.")
    return redirect("batches:feed")
