"""Inviting colleagues, and changing what they may do."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from stylist.accounts.models import User
from stylist.accounts.roles import Role, add_colleague, colleagues, set_role
from stylist.mail.account_mail import queue_mail
from stylist.shop.models import Shop
from stylist.web.access import staff_required
from stylist.web.request import Request

NEEDS_MAIL = "Colleagues sign in with an emailed code, and this shop cannot send mail yet."
OWN_ROLE = "You cannot change your own role. Ask a colleague."


class InvitationForm(forms.Form):
    email = forms.EmailField(label="Their email address", max_length=254)
    role = forms.TypedChoiceField(
        choices=Role.choices,
        coerce=Role,
        initial=Role.ASSISTANT,
        widget=forms.RadioSelect,
        help_text="An assistant can look up customers and send them an edit, and nothing else. "
        "Staff can do everything, including invite and remove colleagues.",
    )


def invite_colleague(*, email: str, role: Role, by: User) -> None:
    """Raises ValidationError."""
    if not settings.MAIL_IS_CONFIGURED:
        raise ValidationError(NEEDS_MAIL)
    if email.lower() == by.email:
        raise ValidationError(OWN_ROLE)
    user, shop = add_colleague(email=email, role=role), Shop.current()
    context = {"shop": shop, "site": settings.STYLIST_URL, "by": by, "colleague": user}
    text = render_to_string("staff/colleague_invitation.txt", context)
    queue_mail(to=user.email, subject=f"Join your colleagues at {shop.name}", text=text)


@staff_required
def colleague_list(request: Request) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            invite_colleague(by=request.user, **form.cleaned_data)
        except ValidationError as error:
            form.add_error("email", error)
        else:
            messages.success(request, f"We have emailed {form.cleaned_data['email']}.")
            return redirect("staff_colleagues")
    return render(request, "staff/colleagues.html", {"form": form, "colleagues": colleagues()})


@staff_required
@require_POST
def change_role(request: Request, pk: int) -> HttpResponse:
    colleague, role = get_object_or_404(colleagues(), pk=pk), request.POST.get("role")
    if role not in (*Role.values, "none"):
        raise Http404
    if colleague.pk == request.user.pk:
        messages.error(request, OWN_ROLE)
    else:
        set_role(user=colleague, role=None if role == "none" else Role(role))
    return redirect("staff_colleagues")
