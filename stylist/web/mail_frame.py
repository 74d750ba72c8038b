from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.clickjacking import xframe_options_sameorigin

MAIL_POLICY = {"style-src": [UNSAFE_INLINE], "frame-ancestors": [SELF], "img-src": ["*"]}


def show_mail(request: HttpRequest, html: str) -> HttpResponseBase:
    """A mail for an iframe: its inline styles allowed, and its links opening outside the frame."""

    @xframe_options_sameorigin
    @csp_replace(MAIL_POLICY)
    def respond(request: HttpRequest) -> HttpResponse:
        return HttpResponse(html.replace("<head>", '<head><base target="_top">', 1))

    return respond(request)
