import pytest

from recommender.feedback import record_feedback
from recommender.picking_sheet import answer_sheet, sheet_of
from recommender.suggestions import taste_of
from tests.factories import make_garment, make_shopper
from tests.recommender.helpers import buy, in_mail, judge, on_page

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("profile", "bought", "shown"),
    [
        ({"gender": ""}, ["Male", "Unisex"], {"Male", "Unisex"}),
        ({"gender": ""}, ["Female"], {"Female", "Unisex"}),
        ({"gender": ""}, ["Male", "Female"], {"Female", "Male", "Unisex"}),
        ({"gender": ""}, ["Unisex", ""], {"Female", "Male", "Unisex"}),
        ({"departments": ""}, ["Unisex"], {"Female", "Unisex"}),
        ({"departments": ""}, ["Male"], {"Male", "Unisex"}),
        ({"departments": "both"}, ["Male"], {"Female", "Male", "Unisex"}),
        ({"departments": "womenswear"}, ["Male"], {"Female", "Unisex"}),
    ],
)
def test_departments_are_those_bought_unless_they_were_chosen(profile, bought, shown):
    shopper = make_shopper(**profile)
    for gender in bought:
        buy(shopper, gender=gender)
    for gender in ("Female", "Male", "Unisex"):
        make_garment(gender=gender)
    for listed in (on_page, in_mail):
        assert {garment.gender for garment in listed(shopper)} == shown


def test_likes_set_departments_and_other_verdicts_do_not():
    shopper = make_shopper(gender="")
    judge(shopper, 1, gender="Male")
    judge(shopper, 0, gender="Female")
    judge(shopper, -1, gender="Female")
    assert taste_of(shopper).needs.departments == "menswear"


def test_a_sheet_keeps_both_departments_after_ticks_in_one():
    shopper = make_shopper(gender="Non-binary")
    menswear = make_garment(gender="Male")
    make_garment(gender="Female")
    sheet = sheet_of(shopper)
    answer_sheet(shopper=shopper, shown=[menswear.pk], ticked=[menswear.pk])
    assert sheet_of(shopper) == sheet


@pytest.mark.parametrize(
    ("purchases", "sizes"),
    [
        ([("Medium", 0), ("m", 5)], ["M"]),
        ([("M", 0), ("L", 5)], ["M", "L"]),
        ([("M", 0), ("M", 5), ("M", 9), ("XXL", 0)], ["M"]),
        ([("S", 1000), ("S", 1000), ("L", 0)], ["L"]),
        ([("M", 0), ("M", 0), ("M", 0), ("UK 12", 0)], ["M", "UK 12"]),
        ([("One size", 0), ("", 0)], []),
    ],
)
def test_sizes_are_those_usually_kept(shopper, purchases, sizes):
    for size, days_ago in purchases:
        buy(shopper, size=size, days_ago=days_ago)
    assert sorted(taste_of(shopper).needs.sizes.get("Top", [])) == sorted(sizes)


@pytest.mark.parametrize(
    ("own", "tops"), [({}, {"M"}), ({"Top": ["L"]}, {"L"}), ({"Top": []}, {"M", "L"})]
)
def test_a_bought_size_holds_for_its_kind_of_item_unless_they_chose(own, tops):
    shopper = make_shopper(sizes=own)
    buy(shopper, size="M")
    make_garment(sizes="M")
    make_garment(sizes="L")
    make_garment(sizes="XS", item="Dress")
    for listed in (on_page, in_mail):
        assert {garment.sizes for garment in listed(shopper)} == tops | {"XS"}


def test_another_colour_of_a_purchase_is_never_mailed_and_a_page_says_what_it_is(shopper):
    coat = {"product": "quay", "name": "The Quay Coat", "style": "Coat"}
    bought = buy(shopper, colour="Navy", **coat)
    colours = {make_garment(colour=colour, **coat) for colour in ("Red", "Green")}
    other = make_garment(style="Shirt")
    assert in_mail(shopper) == [other]
    first, second = taste_of(shopper).suggest(6)
    assert first.garment in colours and second.garment == other
    assert first.reason == "another colour of the Quay Coat that you bought"

    record_feedback(shopper=shopper, garment=bought, verdict=-1, origin="browse")
    judge(shopper, 1)
    assert in_mail(shopper) == [other]


def test_other_colours_do_not_fill_a_page(shopper):
    for name in ("Quay", "Harbour", "Jetty"):
        buy(shopper, product=name, name=name, colour="Navy")
        make_garment(product=name, name=name, colour="Red")
    fresh = {make_garment(), make_garment()}
    assert fresh < set(on_page(shopper, 3))
