from collections.abc import Callable

from csp.constants import SELF, UNSAFE_INLINE
from csp.decorators import csp_update
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from catalog.models import Garment
from catalog.photos.storage import photo_url
from stylist.api.customer_proofs import token_for_customer
from stylist.api.garment_codes import find_garment
from stylist.demo.mailbox import SavedMail, letter_files, read_letter
from stylist.demo.setup import ARRIVALS, STAFF_EMAIL
from stylist.demo.shoppers import SHOPPER_EMAIL
from stylist.web.access import View, public
from stylist.web.mail_frame import show_mail
from stylist.web.request import Request

# The snippet has a line of style and a line of script, which our own pages would refuse.
like_a_shop: Callable[[View], View] = csp_update(
    {"script-src": [SELF, UNSAFE_INLINE], "style-src": [SELF, UNSAFE_INLINE]}
)


@public
def tour(request: Request) -> HttpResponse:
    return render(request, "demo/tour.html", {"staff": STAFF_EMAIL, "shopper": SHOPPER_EMAIL})


@public
def arrivals(request: Request) -> FileResponse:
    return FileResponse(ARRIVALS.open("rb"), as_attachment=True)


@public
@like_a_shop
def pretend_shop(request: Request, handle: str = "") -> HttpResponse:
    """A product page as an online shop would serve it, with the snippet pasted in."""
    if not handle:
        top = Garment.objects.on_sale().filter(item="Top").order_by("pk").first()
        return redirect("demo_product", top.sku.lower()) if top else redirect("demo_tour")
    if not (garment := find_garment(handle)):
        raise Http404
    customer = getattr(request.user, "email", "")
    if request.GET.keys() & {"guest", "customer"}:
        customer = "" if "guest" in request.GET else customer or SHOPPER_EMAIL
    context = {
        "garment": garment,
        "picture": garment.cover and photo_url(garment.cover, "card"),
        "customer": customer,
        "token": token_for_customer(customer) if customer else "",
    }
    return render(request, "demo/shop.html", context)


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
def letter_html(request: Request, name: str) -> HttpResponseBase:
    return show_mail(request, _find(name).body("html"))


def _find(name: str) -> SavedMail:
    for file in letter_files():
        if file.stem == name:
            return read_letter(file)
    raise Http404
