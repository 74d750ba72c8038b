"""The links in a mail that count a click and pass the visitor on.

Counting is the one write that a GET may make. Where a link leads is looked up here, and never
taken from the request. It still leads there if its token is damaged or its account is gone.
"""

import logging

from django.core.signing import BadSignature
from django.db import DatabaseError
from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from catalog.models import Garment
from stylist.earnings.clicks import is_from_a_browser, record_click
from stylist.mail.messages.links import NOBODY, Token, read_token, utm_campaign
from stylist.mail.models import Mailing
from stylist.shop.links import sizes_for_links
from stylist.shop.models import DEFAULT_CAMPAIGN
from stylist.web.access import public
from stylist.web.request import Request

logger = logging.getLogger(__name__)

PAGES = {"for-you": "for_you", "sign-in": "account_request_login_code"}


@public
@require_safe
@never_cache
def to_shop(request: Request, token: str, garment_id: int) -> HttpResponse:
    garment = Garment.objects.visible().filter(pk=garment_id).first()
    if garment is None:
        return redirect("home")
    signed = _read(token)
    _count(request, signed, garment.pk)
    mailing = Mailing.objects.filter(pk=signed.mailing_id or 0).only("kind").first()
    campaign = utm_campaign(mailing) if mailing else DEFAULT_CAMPAIGN
    sizes = sizes_for_links([signed.user_id], [garment]).get(signed.user_id)
    link = request.shop.link_to(garment, "email", campaign, sizes=sizes)
    return HttpResponseRedirect(link or reverse("garment", args=[garment.pk]))


@public
@require_safe
@never_cache
def to_page(request: Request, token: str, page: str) -> HttpResponse:
    if page not in PAGES:
        raise Http404
    _count(request, _read(token), None)
    return redirect(PAGES[page])


def _read(token: str) -> Token:
    try:
        return read_token(token)
    except BadSignature:
        return Token(NOBODY)


def _count(request: Request, token: Token, garment_id: int | None) -> None:
    if is_from_a_browser(request):
        try:
            record_click(user_id=token.user_id, mailing_id=token.mailing_id, garment_id=garment_id)
        except DatabaseError:
            logger.warning("A click was not counted.", exc_info=True)  # The sale matters more.
