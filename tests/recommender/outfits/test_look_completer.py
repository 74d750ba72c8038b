import pytest

from catalog.models import Garment
from recommender.bulk_picks import Candidates, suggest_in_bulk
from recommender.outfits.look_completer import completer_for
from recommender.outfits.looks import add_look
from tests.factories import make_garment, make_shopper
from tests.recommender.helpers import judge

pytestmark = pytest.mark.django_db


def shirt_lover(**limits):
    shopper = make_shopper(**limits)
    judge(shopper, 1, 9, item="Top", style="Shirt", colour="", in_stock=False)
    return shopper


def look_for(shopper, mailed=()):
    """The names of the top pick and the pieces that complete it."""
    candidates = Candidates()
    picks = suggest_in_bulk(
        shopper_ids=[shopper.pk],
        candidates=candidates,
        count=1,
        mailed=[(shopper.pk, garment.pk) for garment in Garment.objects.filter(name__in=mailed)],
        complete=completer_for(candidates).complete,
    )[shopper.pk]
    assert [pick.in_look for pick in picks] == [False] + [True] * (len(picks) - 1)
    return [Garment.objects.get(pk=pick.garment_id).name for pick in picks]


@pytest.fixture
def stock():
    for item, style in [("Top", "Shirt"), ("Bottom", "Trousers"), ("Shoes", "Loafers")]:
        make_garment(name=f"Red {style}", item=item, style=style, colour="Red")
        brand = "Acme" if item == "Bottom" else ""
        make_garment(name=style, item=item, style=style, colour="Black", brand=brand)
    make_garment(name="Twin", item="Bottom", style="Trousers", colour="Black", brand="Zenith")


@pytest.mark.parametrize(("brand", "trousers"), [("Acme", "Trousers"), ("Zenith", "Twin")])
def test_taste_chooses_between_equally_good_ways(stock, brand, trousers):
    shopper = shirt_lover(ruled_out=[["colour", "Red"]])
    judge(shopper, 1, 2, item="Top", style="Shirt", brand=brand, colour="", in_stock=False)
    assert look_for(shopper) == ["Shirt", trousers, "Loafers"]


def test_looks_are_found_where_menswear_was_listed_before_womenswear(request):
    for _ in range(9):
        make_garment(gender="Male", item="Top", style="Shirt")
    request.getfixturevalue("stock")
    picky = shirt_lover(ruled_out=[["colour", "Red"], ["brand", "Zenith"]])
    assert look_for(picky) == ["Shirt", "Trousers", "Loafers"]


def test_no_piece_is_ruled_out_or_was_mailed_before(stock):
    picky = shirt_lover(ruled_out=[["colour", "Red"], ["brand", "Zenith"]])
    assert look_for(picky) == ["Shirt", "Trousers", "Loafers"]
    assert look_for(picky, mailed=["Trousers"]) == ["Shirt"]


def test_there_is_no_look_when_nothing_goes_well():
    make_garment(name="Shirt", item="Top", style="Shirt", colour="Red", keyword="Floral")
    make_garment(item="Bottom", colour="Green", keyword="Check")
    assert look_for(shirt_lover()) == ["Shirt"]


def test_the_shops_own_look_comes_first_while_the_shopper_may_have_all_of_it(stock):
    names = ["Shirt", "Red Trousers", "Loafers"]
    ids = Garment.objects.filter(name__in=names).values_list("pk", flat=True)
    shopper = shirt_lover()
    judge(shopper, 1, 3, item="Top", style="Shirt", colour="Black", in_stock=False)
    assert "Red Trousers" not in look_for(shopper)
    add_look(name="", garment_ids=list(ids))
    assert look_for(shopper) == names
    assert "Red Trousers" not in look_for(shopper, mailed=["Red Trousers"])
