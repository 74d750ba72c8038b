from django.conf import settings
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog.models import Batch, Garment
from recommender.models import Shopper
from stylist.customers.models import Subscription
from stylist.mail.health import mail_warnings
from stylist.mail.models import Mailing
from stylist.mail.weekly_schedule import next_weekly_time
from stylist.operations.heartbeats import silent_processes
from stylist.publishing.feed import stock_warning
from stylist.staff.checklist import TICKED_BY_STAFF, Checklist, tick_step
from stylist.stores.health import store_warning
from stylist.stores.models import Store
from stylist.web.access import staff_required
from stylist.web.request import Request

AWAITING_STAFF = (Batch.State.MAPPING, Batch.State.REVIEW)


@staff_required
def home(request: Request) -> HttpResponse:
    context = {
        "checklist": Checklist.of(request.shop),
        "has_mail_server": settings.MAIL_HAS_SERVER,
        "public_address": settings.STYLIST_URL,
        "signup_link": settings.STYLIST_URL + reverse("start"),
        "sender": settings.DEFAULT_FROM_EMAIL,
        "mail_domain": settings.DEFAULT_FROM_EMAIL.rpartition("@")[2],
        "mail_warnings": mail_warnings() if settings.MAIL_IS_CONFIGURED else [],
        "stock_warning": stock_warning(),
        "store_warning": store_warning(),
        "has_store": Store.connected(),
        "silent_processes": silent_processes(),
        "on_sale": Garment.objects.on_sale().count(),
        "shoppers": Shopper.objects.count(),
        "subscribers": Subscription.objects.subscribed().count(),
        "next_weekly": next_weekly_time(request.shop),
        "waiting": Batch.objects.filter(state__in=AWAITING_STAFF).order_by("-pk")[:5],
        "mailings": Mailing.objects.started().order_by("-created_at")[:5],
    }
    return render(request, "staff/home.html", context)


@staff_required
@require_POST
def tick(request: Request, step: str) -> HttpResponse:
    if step not in TICKED_BY_STAFF:
        raise Http404
    tick_step(step=step)
    return redirect("staff_home")
