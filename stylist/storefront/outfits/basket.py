"""Ask for the sizes that we do not know, before an outfit goes into the shop's basket."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from catalog.models import Garment
from recommender.suggestions import taste_of
from stylist.shop.basket import Basket
from stylist.storefront.params import ids_in
from stylist.web.access import shopper_required
from stylist.web.request import Request

MOST_PIECES = 12


@require_safe
@shopper_required
def choose_sizes(request: Request) -> HttpResponse:
    ids = list(dict.fromkeys(ids_in(request.GET.getlist("piece"))))[:MOST_PIECES]
    found = Garment.objects.visible().in_bulk(ids)
    garments = [found[pk] for pk in ids if pk in found]
    basket = Basket.of(
        garments, request.shop, taste_of(request.shopper).needs.sizes, request.GET.dict()
    )
    return render(request, "storefront/outfits/basket.html", {"basket": basket})
