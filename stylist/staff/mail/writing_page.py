"""The page where staff write a mailing's subject, introduction, banner and send time."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from catalog.models import Batch
from stylist.mail.drafts import draft_for, may_be_written, save_draft
from stylist.mail.models import Mailing
from stylist.staff.mail.preview_page import preview_path
from stylist.staff.mail.words_forms import CampaignForm, WordsForm
from stylist.web.access import staff_required
from stylist.web.request import Request

Kind = Mailing.Kind

TITLES: dict[str, str] = {
    Kind.CAMPAIGN: "Write a campaign",
    Kind.WEEKLY: "A note for the next weekly mail",
    Kind.ARRIVALS: "Write the announcement",
    Kind.INVITATION: "Write the invitation",
    Kind.REMINDER: "Write the reminder",
}


class DraftChoice(forms.Form):
    """Names a mailing, an upload to announce, or a kind of mailing. With none, it is a campaign."""

    mailing = forms.ModelChoiceField(Mailing.objects.filter(kind__in=TITLES), required=False)
    batch = forms.ModelChoiceField(
        Batch.objects.filter(state__in=[Batch.State.REVIEW, Batch.State.PUBLISHED]), required=False
    )
    kind = forms.ChoiceField(
        choices=[(kind, kind) for kind in TITLES if kind != Kind.ARRIVALS], required=False
    )

    def chosen(self) -> Mailing:
        if not self.is_valid():
            raise Http404
        mailing, batch, kind = (self.cleaned_data[field] for field in self.fields)
        return mailing or draft_for(Kind.ARRIVALS if batch else kind or Kind.CAMPAIGN, batch)


@staff_required
def write(request: Request) -> HttpResponse:
    draft = DraftChoice(request.GET).chosen()
    if not may_be_written(draft):
        return _too_late(request, draft)
    form_class = CampaignForm if draft.kind == Kind.CAMPAIGN else WordsForm
    form = form_class(request.POST or None, request.FILES or None, instance=draft)
    if form.is_valid():
        saved = save_draft(draft=draft, values=form.values())
        return redirect(preview_path(saved)) if saved else _too_late(request, draft)
    context = {"form": form, "title": TITLES[draft.kind], "draft": draft}
    return render(request, "staff/mail/write.html", context)


def _too_late(request: Request, mailing: Mailing) -> HttpResponse:
    messages.warning(request, "This mailing has started, so its words can no longer change.")
    return redirect("staff_mailing", mailing.pk) if mailing.pk else redirect("staff_mailings")
