import pytest

from catalog.models import Garment
from recommender.models import Shopper
from recommender.outfits.reactions import react_to_outfit
from tests.factories import make_garment
from tests.recommender.helpers import judge

BADGE = 'class="badge warning"'


@pytest.fixture
def jumper(shopper):
    """Liked, and in a saved outfit, beside jeans that break no limit."""
    jumper = judge(shopper, 1, price=95, sizes="S", material="Wool")
    jeans = judge(shopper, 1, item="Bottom", gender="Unisex", price=20)
    ids = [jumper.pk, jeans.pk]
    react_to_outfit(shopper=shopper, garment_ids=ids, own_garment=None, prompt="", is_saved=True)
    return jumper


@pytest.mark.parametrize("path", ["/you/picks/", "/outfits/saved/"])
@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ({"budget": 50}, "Over your budget"),
        ({"sizes": {"Top": ["L"]}}, "Not in your size"),
        ({"ruled_out": [["material", "Wool"]]}, "You ruled this out"),
        ({"departments": "menswear"}, "Another department"),
    ],
)
def test_a_piece_that_breaks_a_limit_is_marked(shopper_client, jumper, path, limit, words):
    assert BADGE not in shopper_client.get(path).text
    Shopper.objects.update(**limit)
    page = shopper_client.get(path).text
    assert (page.count(BADGE), page.count(words)) == (1, 1)


@pytest.mark.parametrize("path", ["/you/picks/", "/outfits/saved/"])
def test_a_piece_that_is_off_sale_is_marked(shopper_client, jumper, path):
    Garment.objects.filter(pk=jumper.pk).update(in_stock=False)
    assert shopper_client.get(path).text.count("Sold out") == 1


def test_browse_names_the_limit_that_emptied_it_even_if_all_was_rated(shopper_client, shopper):
    judge(shopper, 1, item="Outerwear", price=200)
    make_garment(price=10)
    Shopper.objects.update(budget=50)
    page = shopper_client.get("/browse/", {"item": "Outerwear"}).text
    assert "nothing here within your budget" in page
    assert "seen it all" not in page
