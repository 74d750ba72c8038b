"""The real mail for one shopper, a test of it, and the last step before a draft goes."""

from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from stylist.accounts.models import User
from stylist.mail.drafts import draft_for, most_recipients, why_not_ready
from stylist.mail.health import NOT_CONFIGURED
from stylist.mail.kinds import KINDS
from stylist.mail.messages.message import Message
from stylist.mail.models import AccountMail, Mailing, WeeklySchedule
from stylist.mail.previews import NoMail, example_shopper, preview_mail, send_test_mail
from stylist.web.access import staff_required
from stylist.web.mail_frame import show_mail
from stylist.web.request import Request

Kind = Mailing.Kind


class Preview(NamedTuple):
    mailing: Mailing
    shopper: User | None
    message: Message | None = None
    why_none: str = ""


class PreviewForm(forms.Form):
    """Names an existing mailing, or a kind of mail as it would be written now."""

    mailing = forms.ModelChoiceField(Mailing.objects.all(), required=False)
    kind = forms.ChoiceField(
        choices=[
            (kind.value, kind.label) for kind in (Kind.WEEKLY, Kind.ALERTS, *Mailing.INVITING)
        ],
        required=False,
    )
    email = forms.EmailField(required=False)

    def chosen(self) -> Preview:
        self.is_valid()
        mailing = self.cleaned_data.get("mailing") or _next_mailing(
            self.cleaned_data.get("kind") or Kind.WEEKLY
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


def preview_path(mailing: Mailing) -> str:
    """An invitation that has gone before is shown as it will go next."""
    chosen = f"kind={mailing.kind}" if mailing.has_started else f"mailing={mailing.pk}"
    return f"{reverse('staff_mail_preview')}?{chosen}"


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
    if not shown.mailing.has_started:
        context |= _about_draft(shown.mailing)
    return render(request, "staff/mail/preview.html", context)


@staff_required
def preview_body(request: Request) -> HttpResponseBase:
    if message := PreviewForm(request.GET).chosen().message:
        return show_mail(request, message.html)
    raise Http404


@staff_required
def test_status(request: Request) -> HttpResponse:
    return render(request, "staff/mail/test_status.html", {"test": _latest_test(request)})


def _next_mailing(kind: str) -> Mailing:
    words = draft_for(kind)
    return Mailing(
        kind=kind, subject=words.subject, introduction=words.introduction, banner=words.banner
    )


def _latest_test(request: Request) -> AccountMail | None:
    return AccountMail.objects.filter(is_test=True, to=request.user.email).order_by("pk").last()


def _about_draft(draft: Mailing) -> dict[str, Any]:
    return {
        "is_draft": True,
        "most": most_recipients(draft),
        "not_ready": why_not_ready(draft),
        "is_for_later": draft.send_at and draft.send_at > timezone.now(),
    }
