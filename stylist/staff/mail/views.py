"""Staff's pages: the list of mailings, one mailing, the schedules and invitations."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from stylist.mail import drafts, mailings, restore_hold, weekly_schedule
from stylist.mail.delivery.rate_limits import ramp_from_today, set_ramp
from stylist.mail.health import mail_warnings
from stylist.mail.imported_customers import count_waiting, start_waiting_customers
from stylist.mail.kinds.reminder import REMINDER_AFTER
from stylist.mail.kinds.weekly import iso_week
from stylist.mail.models import Mailing, Outbox, State
from stylist.mail.tally import tally_of
from stylist.shop.models import HOURS, Shop
from stylist.staff.mail.preview_page import preview_path
from stylist.web.access import staff_required
from stylist.web.request import Request

ACTIONS = {
    "pause": mailings.pause_mailing,
    "resume": mailings.resume_mailing,
    "cancel": mailings.cancel_mailing,
    "retry": mailings.retry_failures,
    "send": drafts.send_draft,
    "unschedule": drafts.unschedule,
    "delete": drafts.delete_draft,
}


class SkipForm(forms.Form):
    """The page names the week, so that a second click cannot skip another."""

    skip = forms.RegexField(r"^[0-9]{4}-W[0-9]{2}\Z", required=False)


class RulesForm(forms.ModelForm):
    class Meta:
        model = Shop
        fields = ["sends_alerts", "alert_hour", "mails_a_week", "shoppers_a_unit"]
        widgets = {
            "alert_hour": forms.Select(choices=HOURS),
            "mails_a_week": forms.NumberInput({"min": 1, "max": 21}),
            "shoppers_a_unit": forms.NumberInput({"min": 1, "max": 100_000}),
        }
        help_texts = {
            "mails_a_week": "Every kind of mailing counts, over any seven days. "
            "One place is kept for the weekly mail.",
            "shoppers_a_unit": "At 50, a dress with three left in a size is mailed to the 150 "
            "shoppers of that size who want it most, and the rest get their next best. "
            "There is no limit where we do not know the quantity.",
        }


@staff_required
def mailing_list(request: Request) -> HttpResponse:
    # There is a mailing for each edit, and those would crowd out the rest.
    edits, shows_edits = Q(kind=Mailing.Kind.EDIT), request.GET.get("show") == "edits"
    listed = Mailing.objects.started().filter(edits if shows_edits else ~edits)
    newest_first = listed.select_related("batch", "customer").order_by("-created_at", "-pk")
    unstarted = Mailing.objects.unstarted().select_related("batch").order_by("send_at", "pk")
    page = Paginator(newest_first, 25).get_page(request.GET.get("page"))
    outbox, next_weekly = Outbox.current(), weekly_schedule.next_weekly_time(request.shop)
    context = {
        "page": page,
        "rows": [(mailing, tally_of(mailing)) for mailing in page],
        "shows_edits": shows_edits,
        "has_edits": Mailing.objects.filter(edits).exists(),
        "drafts": unstarted.exclude(kind=Mailing.Kind.WEEKLY),
        "note": unstarted.filter(kind=Mailing.Kind.WEEKLY).first(),
        "rules_form": RulesForm(instance=request.shop),
        "warnings": mail_warnings(),
        "outbox": outbox,
        "next_weekly": next_weekly,
        "next_week": next_weekly and iso_week(next_weekly, request.shop),
        "is_due": next_weekly and next_weekly <= timezone.now(),
        "waiting": count_waiting(request.shop),
        "ramp": ramp_from_today(outbox, request.shop),
        "skipped": weekly_schedule.skipped_time(request.shop),
    }
    return render(request, "staff/mail/list.html", context)


@staff_required
def mailing_page(request: Request, pk: int) -> HttpResponse:
    mailing = get_object_or_404(Mailing, pk=pk)
    if not mailing.has_started:
        return redirect(preview_path(mailing))
    context = {"mailing": mailing, "progress": tally_of(mailing), "warnings": mail_warnings()}
    if request.htmx:
        response = render(request, "staff/mail/progress.html", context)
        # The buttons and the list of deliveries depend on the status.
        has_changed = request.GET.get("status") != mailing.status or mailing.finished_at
        return HttpResponseClientRefresh() if has_changed else response
    state = request.GET.get("state")
    if state not in State.values:
        telling = (State.FAILED, State.UNKNOWN, State.PENDING)
        state = next((s for s in telling if getattr(context["progress"], s)), State.SENT)
    deliveries = mailing.deliveries.filter(state=state).prefetch_related("user").order_by("pk")
    page = Paginator(deliveries, 50).get_page(request.GET.get("page"))
    context |= {"page": page, "state": state, "states": State.choices}
    return render(request, "staff/mail/mailing.html", context)


@staff_required
@require_POST
def control_mailing(request: Request, pk: int) -> HttpResponse:
    if not (action := ACTIONS.get(request.POST.get("action", ""))):
        raise Http404
    action(mailing=get_object_or_404(Mailing, pk=pk))
    is_deleted = not Mailing.objects.filter(pk=pk).exists()
    return redirect("staff_mailings") if is_deleted else redirect("staff_mailing", pk)


@staff_required
@require_POST
def change_rules(request: Request) -> HttpResponse:
    if (form := RulesForm(request.POST)).is_valid():
        Shop.change(**form.cleaned_data)
        messages.success(request, "Saved.")
    for field in form:
        for error in field.errors:
            messages.error(request, f"Nothing was saved. {field.label}: {error}")
    return redirect("staff_mailings")


@staff_required
@require_POST
def change_schedule(request: Request) -> HttpResponse:
    if "switch" in request.POST:
        weekly_schedule.switch_weekly(is_on=request.POST["switch"] == "on")
    elif "start_waiting" in request.POST:
        start_waiting_customers()
    elif "end_ramp" in request.POST:
        set_ramp(limits=[])
    elif "skip" in request.POST and (form := SkipForm(request.POST)).is_valid():
        weekly_schedule.skip_week(week=form.cleaned_data["skip"])
    return redirect("staff_mailings")


@staff_required
@require_POST
def release_hold(request: Request) -> HttpResponse:
    restore_hold.release_hold(may_have_sent=request.POST.get("unfinished") != "send")
    messages.success(request, "Mail is no longer on hold.")
    return redirect("staff_mailings")


@staff_required
def invitations(request: Request) -> HttpResponse:
    if request.method == "POST" and (kind := request.POST.get("kind")) in Mailing.INVITING:
        return redirect("staff_mailing", mailings.invite_customers(kind=Mailing.Kind(kind)).pk)
    started = {
        mailing.kind: mailing for mailing in Mailing.objects.filter(kind__in=Mailing.INVITING)
    }
    steps = [
        {
            "kind": kind,
            "due": mailings.count_invitees(kind, request.shop),
            "mailing": started.get(kind),
            "progress": tally_of(started[kind]) if kind in started else None,
        }
        for kind in Mailing.INVITING
    ]
    context = {"steps": steps, "days": REMINDER_AFTER.days, "warnings": mail_warnings()}
    return render(request, "staff/mail/invitations.html", context)
