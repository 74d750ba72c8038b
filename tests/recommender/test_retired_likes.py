import pytest

from catalog import garment_table
from catalog.search.by_photo import more_like
from recommender.refit import refit_taste
from recommender.suggestions import taste_of
from tests.conftest import client_of
from tests.factories import make_garment, make_shopper
from tests.recommender.helpers import buy, in_mail, judge, on_page

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def no_retired_garment_in_memory(monkeypatch):
    monkeypatch.setattr(garment_table, "MOST_RETIRED", 0)


def test_likes_of_long_retired_garments_teach_each_shopper_their_own_taste():
    colours = ["Red", "Green", "Blue"]
    on_sale = [make_garment(colour=colour) for colour in colours]
    shoppers = [make_shopper() for _ in colours]
    for shopper, colour in zip(shoppers, colours, strict=True):
        judge(shopper, 1, 3, colour=colour, brand="Gone", status="retired")
        judge(shopper, 0, 4, colour="Red", status="retired")
    refit_taste()
    assert len(taste_of(shoppers[0]).snapshot) == len(on_sale)
    for listed in (on_page, in_mail):
        assert [listed(shopper)[0] for shopper in shoppers] == on_sale


def test_long_retired_purchases_still_give_departments_and_sizes():
    shopper = make_shopper(gender="")
    buy(shopper, gender="Male", item="Top", size="L", status="retired")
    buy(shopper, gender="Male", item="Bottom", size="34", status="retired", days_ago=900)
    needs = taste_of(shopper).needs
    assert (needs.departments, needs.sizes) == ("menswear", {"Top": ["L"], "Bottom": ["34"]})


def test_a_long_retired_garment_keeps_its_page_its_heart_and_its_likenesses(shopper):
    liked = judge(shopper, 1, colour="Red", status="retired")
    make_garment(colour="Blue")
    red = make_garment(colour="Red")
    assert client_of(shopper.user).get(f"/garments/{liked.pk}/").context["verdict"] == 1
    assert more_like(garment=liked, count=1) == [red]
