"""Drafting and sending one customer's edit. The draft travels in the form, and is never stored."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog.language.requests import MAX_REQUEST_LENGTH
from stylist.customers.lookup import customers
from stylist.mail.edits import preview_edit, send_edit, why_no_edit
from stylist.mail.health import NOT_CONFIGURED
from stylist.mail.kinds.edit import Edit
from stylist.mail.models import Mailing
from stylist.mail.previews import NoMail
from stylist.staff.customers.edit_draft import EditDraft
from stylist.storefront.params import ids_in
from stylist.web.access import assistant_required
from stylist.web.mail_frame import show_mail
from stylist.web.request import Request

CHANGES = {
    "add": EditDraft.add,
    "remove": EditDraft.remove,
    "swap": EditDraft.swap,
    "lead": EditDraft.lead_with,
}
NO_LONGER_OFFERED = (
    "A piece has sold out or no longer suits this customer, so it was taken out. Check the rest."
)


class EditForm(forms.Form):
    subject = forms.CharField(
        max_length=Mailing._meta.get_field("subject").max_length, required=False
    )
    note = forms.CharField(
        label="Your note",
        max_length=Mailing._meta.get_field("introduction").max_length,
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="It follows a greeting by first name, where we know one.",
    )
    q = forms.CharField(max_length=MAX_REQUEST_LENGTH, required=False)


@assistant_required
def edit(request: Request, pk: int) -> HttpResponse:
    draft = _draft(request, pk)
    form = EditForm(request.POST if request.method == "POST" else None, label_suffix="")
    form.fields["subject"].widget.attrs["placeholder"] = Edit.subject.format(shop=request.shop.name)
    if not form.is_bound:
        draft.start()
    elif len(draft.ids) < len(set(request.POST.getlist("piece"))):
        form.add_error(None, NO_LONGER_OFFERED)
    elif "send" in request.POST and form.is_valid():
        try:
            send_edit(sent_by=request.user, **_contents(draft, form))
        except NoMail as cause:
            form.add_error(None, f"Nothing was sent. {cause}")
        else:
            messages.success(request, "Your edit is on its way.")
            return redirect("staff_customer_page", pk)
    for button, change in CHANGES.items():
        for garment_id in ids_in(request.POST.getlist(button)):
            change(draft, garment_id)
    words = form.cleaned_data["q"] if form.is_bound and "q" not in form.errors else ""
    context = {
        "customer": draft.customer,
        "form": form,
        "draft": draft,
        "pieces": draft.pieces(),
        "choices": draft.choices(words),
        "why_no_edit": why_no_edit(draft.customer),
        "not_configured": "" if settings.MAIL_IS_CONFIGURED else NOT_CONFIGURED,
    }
    return render(request, "staff/customers/edit.html", context)


@assistant_required
@require_POST
def preview(request: Request, pk: int) -> HttpResponseBase:
    draft, form = _draft(request, pk), EditForm(request.POST)
    try:
        if not form.is_valid():
            raise NoMail("The subject or the note is too long.")
        return show_mail(request, preview_edit(**_contents(draft, form)).html)
    except NoMail as cause:
        return render(request, "staff/customers/no_preview.html", {"cause": cause})


def _draft(request: Request, pk: int) -> EditDraft:
    return EditDraft(
        get_object_or_404(customers(), pk=pk),
        ids_in(request.POST.getlist("piece")),
        ids_in(request.POST.get("set_aside", "").split()),
    )


def _contents(draft: EditDraft, form: EditForm) -> dict[str, Any]:
    return {
        "customer": draft.customer,
        "garment_ids": draft.ids,
        "reasons": {garment.pk: reason for garment, reason in draft.pieces()},
        "subject": form.cleaned_data["subject"],
        "note": form.cleaned_data["note"],
    }
