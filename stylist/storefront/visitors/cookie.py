"""A visitor's answers stay in their own browser, in a signed cookie.

However many visitors come, nothing is stored here, and so nothing is left to clear away.
"""

from datetime import timedelta

import msgspec
from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse

from recommender.visitors import Visitor

COOKIE = "visitor"
LIFETIME = timedelta(days=30)


def read_visitor(request: HttpRequest) -> Visitor | None:
    try:
        answers = signing.loads(request.COOKIES.get(COOKIE, ""), salt=COOKIE, max_age=LIFETIME)
        return msgspec.convert(answers, Visitor, str_keys=True)
    except (signing.BadSignature, msgspec.ValidationError):
        return None


def remember_visitor(response: HttpResponse, visitor: Visitor) -> HttpResponse:
    response.set_cookie(
        COOKIE,
        signing.dumps(msgspec.to_builtins(visitor), salt=COOKIE, compress=True),
        max_age=LIFETIME,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def forget_visitor(response: HttpResponse) -> HttpResponse:
    response.delete_cookie(COOKIE, samesite="Lax")
    return response
