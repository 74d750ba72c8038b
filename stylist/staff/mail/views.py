"""Staff's pages: the list of mailings, one mailing, previews and invitations."""

from typing import NamedTuple

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from stylist.accounts.models import User
from stylist.mail import hold, mailings, weekly_schedule
from stylist.mail.delivery.rate_limits import ramp_from_today, set_ramp
from stylist.mail.health import NOT_CONFIGURED, mail_warnings
from stylist.mail.imported_customers import count_waiting, start_waiting_customers
from stylist.mail.kinds import KINDS
from stylist.mail.kinds.reminder import REMINDER_AFTER
from stylist.mail.kinds.weekly import iso_week
from stylist.mail.message import Message
from stylist.mail.models import AccountMail, Mailing, Outbox, State, WeeklySchedule
from stylist.mail.previews import NoMail, example_shopper, preview_mail, send_test_mail
from stylist.mail.tally import tally_of
from stylist.web.access import staff_required
from stylist.web.mail_frame import show_mail
from stylist.web.request import Request

ACTIONS = {
    "pause": mailings.pause_mailing,
    "resume": mailings.resume_mailing,
    "cancel": mailings.cancel_mailing,
    "retry": mailings.retry_failures,
}
INVITING = (Mailing.Kind.INVITATION, Mailing.Kind.REMINDER)


class Preview(NamedTuple):
    mailing: Mailing
    shopper: User | None
    message: Message | None = None
    why_none: str = ""


class SkipForm(forms.Form):
    """The page names the week, so that a second click cannot skip another."""

    skip = forms.RegexField(r"^[0-9]{4}-W[0-9]{2}\Z", required=False)


class PreviewForm(forms.Form):
    """Names an existing mailing, or a kind of mail as it would be written now."""

    mailing = forms.ModelChoiceField(Mailing.objects.all(), required=False)
    kind = forms.ChoiceField(
        choices=[(kind.value, kind.label) for kind in (Mailing.Kind.WEEKLY, *INVITING)],
        required=False,
    )
    email = forms.EmailField(required=False)

    def chosen(self) -> Preview:
        self.is_valid()
        mailing = self.cleaned_data.get("mailing") or Mailing(
            kind=self.cleaned_data.get("kind") or Mailing.Kind.WEEKLY
        )
        address = self.cleaned_data.get("email", "").lower()
        if not self.data.get("email"):
            shopper = example_shopper(mailing)
        elif not (shopper := User.objects.filter(email=address).first()):
            return Preview(mailing, None, why_none="No shopper has that address.")
        try:
            return Preview(mailing, shopper, preview_mail(mailing, shopper))
        except NoMail as cause:
            return Preview(mailing, shopper, why_none=str(cause))


@staff_required
def mailing_list(request: Request) -> HttpResponse:
    newest_first = Mailing.objects.select_related("batch").order_by("-pk")
    page = Paginator(newest_first, 25).get_page(request.GET.get("page"))
    outbox, next_weekly = Outbox.current(), weekly_schedule.next_weekly_time(request.shop)
    context = {
        "page": page,
        "rows": [(mailing, tally_of(mailing)) for mailing in page],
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
    return redirect("staff_mailing", pk)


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
    hold.release_hold(may_have_sent=request.POST.get("unfinished") != "send")
    messages.success(request, "Mail is no longer on hold.")
    return redirect("staff_mailings")


@staff_required
def preview(request: Request) -> HttpResponse:
    """Posting sends the mail that is shown to the member of staff who is looking at it."""
    form = PreviewForm(request.GET)
    shown = form.chosen()
    if request.method == "POST":
        if settings.MAIL_IS_CONFIGURED:
            send_test_mail(to=request.user.email, message=shown.message)
        return redirect(request.get_full_path())
    context = {
        "form": form,
        **shown._asdict(),
        "kind": KINDS[shown.mailing.kind],
        "is_weekly_off": not WeeklySchedule.current().is_on,
        "not_configured": "" if settings.MAIL_IS_CONFIGURED else NOT_CONFIGURED,
        "test": _latest_test(request),
    }
    return render(request, "staff/mail/preview.html", context)


@staff_required
def preview_body(request: Request) -> HttpResponseBase:
    if message := PreviewForm(request.GET).chosen().message:
        return show_mail(request, message.html)
    raise Http404


@staff_required
def test_status(request: Request) -> HttpResponse:
    return render(request, "staff/mail/test_status.html", {"test": _latest_test(request)})


@staff_required
def invitations(request: Request) -> HttpResponse:
    if request.method == "POST" and (kind := request.POST.get("kind")) in INVITING:
        return redirect("staff_mailing", mailings.invite_customers(kind=Mailing.Kind(kind)).pk)
    started = {mailing.kind: mailing for mailing in Mailing.objects.filter(kind__in=INVITING)}
    steps = [
        {
            "kind": kind,
            "due": mailings.count_invitees(kind, request.shop),
            "mailing": started.get(kind),
            "progress": tally_of(started[kind]) if kind in started else None,
        }
        for kind in INVITING
    ]
    context = {"steps": steps, "days": REMINDER_AFTER.days, "warnings": mail_warnings()}
    return render(request, "staff/mail/invitations.html", context)


def _latest_test(request: Request) -> AccountMail | None:
    return AccountMail.objects.filter(is_test=True, to=request.user.email).order_by("pk").last()
