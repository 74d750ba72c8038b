"""The pages behind a mail's links. Mail scanners open links, so only a button changes anything.

The token is the credential, and a mail app's one-click POST carries no cookie, so CSRF is off.
"""

import functools
from typing import Any

from django.core.signing import BadSignature
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from catalog.models import Garment
from recommender.feedback import record_feedback
from recommender.models import Origin, Shopper, Verdict
from stylist.accounts.models import User
from stylist.customers.consent import Choice, choose_mail, current_choice
from stylist.customers.models import ConsentOrigin, Subscription
from stylist.earnings.clicks import unsubscribe_by_link
from stylist.mail.ever_mailed import ever_mailed
from stylist.mail.messages.links import NOBODY, read_token, token_for
from stylist.web.access import View, public
from stylist.web.request import Request


def mail_link(view: View) -> View:
    """Give the view the token's user and mailing, or explain why there is none."""

    @functools.wraps(view)
    def with_user(request: Request, token: str, **kwargs: Any) -> HttpResponseBase:
        try:
            user_id, mailing_id = read_token(token)
        except BadSignature:
            return render(
                request, "storefront/mail_links/no_user.html", {"why": "broken"}, status=404
            )
        if user := User.objects.filter(pk=user_id).first():
            return view(request, user, mailing_id, **kwargs)
        why = "preview" if user_id == NOBODY else "deleted"
        return render(request, "storefront/mail_links/no_user.html", {"why": why})

    return public(csrf_exempt(never_cache(with_user)))


@mail_link
def give_verdict(
    request: Request, user: User, mailing_id: int | None, garment_id: int, verdict: Verdict
) -> HttpResponse:
    if (user.pk, garment_id) not in ever_mailed([user.pk]):
        raise Http404
    garment = get_object_or_404(Garment, pk=garment_id)
    shopper = get_object_or_404(Shopper, pk=user.pk)
    if is_done := request.method == "POST":
        record_feedback(shopper=shopper, garment=garment, verdict=verdict, origin=Origin.MAIL)
    counted_link = reverse("mail_shop", args=[token_for(user.pk, mailing_id), garment.pk])
    context = {
        "garment": garment,
        "link": garment.link and counted_link,
        "likes": verdict == Verdict.LIKED,
        "is_done": is_done,
    }
    return render(request, "storefront/mail_links/verdict.html", context)


@mail_link
def unsubscribe(request: Request, user: User, mailing_id: int | None) -> HttpResponse:
    """A link can reduce mail but never add to it, because the mail may have been forwarded."""
    before = current_choice(user)
    gentler = {Choice.ALL: [Choice.WEEKLY, Choice.PAUSE], Choice.WEEKLY: [Choice.PAUSE]}
    offers = gentler.get(before, [])
    if request.method == "POST":
        choice = request.POST.get("choice", Choice.NONE)
        if choice == Choice.NONE:
            unsubscribe_by_link(user=user, mailing_id=mailing_id)
        elif choice in offers:
            choose_mail(user=user, choice=choice, origin=ConsentOrigin.MAIL)
    context = {
        "subscription": Subscription.objects.filter(user=user).first(),
        "choice": current_choice(user),
        "offers": offers,
        "is_done": request.method == "POST",
    }
    return render(request, "storefront/mail_links/unsubscribe.html", context)
