"""The page where staff set up the stock feed and see how it is doing."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from catalog.models import Batch, Feed
from core.jobs import unclaimed, wake
from stylist.publishing import tasks
from stylist.staff.batches.forms import FeedForm
from stylist.web.access import staff_required
from stylist.web.request import Request


@staff_required
def feed(request: Request) -> HttpResponse:
    form = FeedForm(request.POST or None, instance=Feed.objects.first())
    if form.is_valid():
        Feed.objects.update_or_create(pk=1, defaults=form.cleaned_data)
        return _read_now()
    now, stored = timezone.now(), Feed.objects.first()
    readings = Batch.objects.filter(origin=Batch.Origin.FEED).exclude(state=Batch.State.READING)
    context = {
        "form": form,
        "feed": stored,
        "is_reading": stored and (stored.due_at <= now or Feed.objects.exclude(unclaimed())),
        "last": readings.exclude(state=Batch.State.DISCARDED).order_by("pk").last(),
    }
    return render(request, "staff/batches/feed.html", context)


@staff_required
@require_POST
def read_feed_now(request: Request) -> HttpResponse:
    return _read_now()


@staff_required
@require_POST
def remove_feed(request: Request) -> HttpResponse:
    Feed.objects.all().delete()
    messages.success(request, "The feed is no longer read. Your garments stay as they are.")
    return redirect("batches:feed")


def _read_now() -> HttpResponse:
    Feed.objects.update(due_at=timezone.now())
    wake(tasks.read_feed)
    return redirect("batches:feed")
