"""From each kind of file to the link that a shopper gets."""

import io
import re
from html import unescape
from urllib.parse import urlsplit

import pytest
from django.core.management import call_command
from django.urls import reverse

from catalog.export import export_lines
from catalog.models import Garment, Variant
from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from recommender.outfits.reactions import react_to_outfit
from stylist.mail.messages.links import token_for
from stylist.mail.messages.writer import mail_card
from stylist.publishing.publish_and_mail import import_catalogue
from stylist.shop.basket import Basket
from stylist.shop.models import Shop

MATRIXIFY = """
    ID,Handle,Title,Type,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant ID,Variant SKU,Variant Price,Variant Inventory Qty
    1,tee,Tee,Tops,Color,Red,Size,S,11,T1,20,0
    1,tee,,,,Red,,M,12,T2,20,1
    1,tee,,,,Red,,L,13,T3,20,1
    1,tee,,,,Blue,,M,14,T4,20,1
    2,bag,Bag,Bags,Title,Default Title,,,21,B1,50,1
"""  # noqa: E501
WOOCOMMERCE = """
    ID,Type,SKU,Name,Parent,Regular price,Attribute 1 name,Attribute 1 value(s),Attribute 1 global,Attribute 2 name,Attribute 2 value(s),Attribute 2 global
    1,variable,T,Tee,,,Colour,"Écru, Red",1,Size (UK),"M, L",0
    12,variation,T2,Tee,T,20,Colour,Red,1,Size (UK),M,0
    13,variation,T3,Tee,T,20,Colour,Red,1,Size (UK),L,0
    14,variation,T4,Tee,T,20,Colour,Écru,1,Size (UK),M,0
    21,simple,B1,Bag,,50,,,,,,
    3,variable,V,Vest,,,Colour,Red,1,Size (UK),M,0
    31,variation,V1,Vest,V,20,Colour,Red,1,Size (UK),,0
"""  # noqa: E501
FEED = """
    id,mpn,item_group_id,title,color,size,price,availability,link
    gla_11,T1,1,Tee,Red,S,20,out of stock,https://a.example/tee/?attribute_colour=red&attribute_size=s&utm_x=1
    gla_12,T2,1,Tee,Red,M,20,in stock,https://a.example/tee/?attribute_colour=red&attribute_size=m&utm_x=1
    gla_13,T3,1,Tee,Red,L,20,in stock,https://a.example/tee/?attribute_colour=red&attribute_size=l&utm_x=1
"""
LARGE = {"Top": ["Large"]}


@pytest.fixture
def load(db, save):
    def load(text, website="https://a.example"):
        Shop.change(website=website)
        assert not import_catalogue(path=save(text)).error

    return load


def garment(variant_id):
    return Variant.objects.get(store_id=variant_id).garment


def untagged(link):
    assert link.count("utm_") == 3
    return re.sub(r"[?&]utm_.*", "", link)


def link(variant_id, sizes=None):
    return untagged(Shop.current().link_to(garment(variant_id), "web", sizes=sizes))


def basket(*variant_ids, sizes=LARGE):
    return Basket.of(list(map(garment, variant_ids)), Shop.current(), sizes)


def test_shopify_opens_the_colour_in_their_size_or_one_in_stock(load):
    load(MATRIXIFY)
    page = "https://a.example/products/tee?variant="
    assert [link("11"), link("11", LARGE), link("11", {"Top": ["S"]}), link("14", LARGE)] == [
        f"{page}{number}" for number in (12, 13, 12, 14)
    ]
    assert untagged(basket("11", "21").link) == "https://a.example/cart/13:1,21:1?storefront=true"
    load("sku,stock\nT2,0\n")
    assert link("11") == f"{page}13"


def test_woocommerce_leaves_an_unknown_size_unchosen(load):
    load(WOOCOMMERCE, "https://a.example/shop")
    assert link("12") == "https://a.example/shop/?p=1&attribute_pa_colour=red"
    assert link("12", LARGE).endswith("?p=1&attribute_pa_colour=red&attribute_size-uk=L")
    assert "attribute_pa_colour=ecru" in link("14")
    assert (
        untagged(basket("12", "21").link)
        == "https://a.example/shop/checkout-link/?products=13:1,21:1"
    )
    assert not basket("31").addable  # It is for any size, which its id cannot say.


def test_a_feeds_own_links_are_used_for_each_size(load):
    load(FEED)
    assert link("11") == "https://a.example/tee/?attribute_colour=red"
    assert link("11", LARGE) == "https://a.example/tee/?attribute_colour=red&attribute_size=l"
    assert urlsplit(basket("11").link).query.startswith("products=13:1&")


def test_our_own_export_carries_the_links(load):
    load(WOOCOMMERCE)
    expected, exported = (link("12", LARGE), basket("12").link), "".join(export_lines())
    Garment.objects.all().delete()
    load(exported.encode())
    assert (link("12", LARGE), basket("12").link) == expected


@pytest.mark.parametrize("sizes", [{}, {"Top": ["M", "L"]}, {"Top": ["S"]}])
def test_no_size_is_guessed_for_the_basket(load, sizes):
    load(MATRIXIFY)
    assert not basket("11", "21", sizes=sizes).link and not basket("14", sizes={}).link


def test_pages_mail_and_suggest_all_know_the_size(load, save, shopper, shopper_client):
    load(MATRIXIFY)
    shopper.sizes = LARGE
    shopper.save()
    record_feedback(
        shopper=shopper, garment=garment("21"), verdict=Verdict.LIKED, origin=Origin.RATE
    )
    red, suggested = garment("11"), io.StringIO()
    call_command("suggest", save(f"email\n{shopper.user.email}\n"), stdout=suggested)
    assert "variant=13&" in suggested.getvalue()
    assert "variant=13&" in shopper_client.get(reverse("garment", args=[red.pk])).text
    clicked = shopper_client.get(reverse("mail_shop", args=[token_for(shopper.pk, None), red.pk]))
    assert "variant=13&" in clicked.url


def test_an_outfit_asks_for_missing_sizes_on_its_way_to_the_basket(load, shopper, shopper_client):
    def button(page):
        return unescape(re.search(r'href="([^"]+)"[^>]*>Add all to basket', page.text)[1])

    def in_basket(page):
        return set(re.search(r"/cart/(.+?)\?", button(page))[1].split(","))

    load(MATRIXIFY)
    red, bag = garment("11"), garment("21")
    react_to_outfit(
        shopper=shopper, garment_ids=[red.pk, bag.pk], own_garment=None, prompt="", is_saved=True
    )
    question = button(shopper_client.get(reverse("saved_outfits")))
    assert "Choose a size for each" in shopper_client.get(f"{question}&size-{red.pk}=11").text
    assert in_basket(shopper_client.get(f"{question}&size-{red.pk}=12")) == {"12:1", "21:1"}
    shopper.sizes = LARGE
    shopper.save()
    assert in_basket(shopper_client.get(reverse("saved_outfits"))) == {"13:1", "21:1"}


def test_a_price_that_only_some_sizes_have_is_shown_as_from(load, shopper, shopper_client):
    def shown():
        coat = Garment.objects.get()
        react_to_outfit(
            shopper=shopper, garment_ids=[coat.pk], own_garment=None, prompt="", is_saved=True
        )
        page = shopper_client.get(reverse("saved_outfits")).text
        return mail_card(coat, Shop.current()).price, "from £20" in page, "<small>from" in page

    header = "sku,product,name,size,price,stock\n"
    load(header + "C-S,C,Coat,S,20,1\nC-M,C,Coat,M,60,1\n")
    assert shown() == ("from £20", True, True)
    load(header + "C-S,C,Coat,S,20,1\nC-M,C,Coat,M,60,0\n")
    assert shown() == ("£20", False, False)
