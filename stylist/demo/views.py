from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_replace
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.clickjacking import xframe_options_sameorigin

from stylist.accounts.access import Request, public
from stylist.demo.mailbox import Letter, letter_files, read_letter
from stylist.demo.setup import ARRIVALS, STAFF_EMAIL
from stylist.demo.shoppers import SHOPPER_EMAIL


@public
def tour(request: Request) -> HttpResponse:
    return render(request, "demo/tour.html", {"staff": STAFF_EMAIL, "shopper": SHOPPER_EMAIL})


@public
def arrivals(request: Request) -> FileResponse:
    return FileResponse(ARRIVALS.open("rb"), as_attachment=True)


@public
def mailbox(request: Request) -> HttpResponse:
    page = Paginator(letter_files(), 50).get_page(request.GET.get("page"))
    context = {"page": page, "letters": [read_letter(file) for file in page]}
    return render(request, "demo/mailbox.html", context)


@public
def letter(request: Request, name: str) -> HttpResponse:
    found = _find(name)
    context = {"letter": found, "text": found.body("plain"), "has_html": bool(found.body("html"))}
    return render(request, "demo/letter.html", context)


@public
@xframe_options_sameorigin
@csp_replace({"style-src": [UNSAFE_INLINE], "frame-ancestors": [SELF], "img-src": ["*"]})
def letter_html(request: Request, name: str) -> HttpResponse:
    """The mail as a mail program would show it, with its links opening outside the frame."""
    return HttpResponse(_find(name).body("html").replace("<head>", '<head><base target="_top">', 1))


def _find(name: str) -> Letter:
    for file in letter_files():
        if file.stem == name:
            return read_letter(file)
    raise Http404
