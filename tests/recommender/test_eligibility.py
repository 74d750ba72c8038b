import pytest

from catalog.models import Garment, Term
from catalog.snapshot import current_snapshot
from recommender.bulk_picks import still_suggestible
from recommender.eligibility import Limit, size_choices
from recommender.suggestions import taste_of
from tests.factories import make_garment, make_shopper
from tests.recommender.helpers import in_mail, judge, on_page

pytestmark = pytest.mark.django_db

CASES = [
    (Limit.STOCK, {}, {"in_stock": False}, {}),
    (Limit.STOCK, {}, {"status": "draft"}, {}),
    (Limit.STOCK, {}, {"status": "retired"}, {}),
    (Limit.STOCK, {}, {"audience": "children"}, {}),
    (Limit.DEPARTMENTS, {}, {"gender": "Male"}, {"gender": "Unisex"}),
    (Limit.DEPARTMENTS, {"gender": "Male"}, {"gender": "Female"}, {"gender": ""}),
    (Limit.DEPARTMENTS, {}, {"gender": "Male"}, {"gender": "Male|Female"}),
    (Limit.SIZES, {"sizes": {"Top": ["XXL"]}}, {"sizes": "S|M"}, {"sizes": "2xl"}),
    (Limit.SIZES, {"sizes": {"Top": ["L"]}}, {"sizes": "S"}, {"sizes": "S", "item": "Dress"}),
    (Limit.SIZES, {"sizes": {"Top": ["S", "L", "8"], "Bag": []}}, {"sizes": "M"}, {"sizes": "L"}),
    (Limit.BUDGET, {"budget": "19.99"}, {"price": "20"}, {"price": "19.99"}),
    (Limit.BUDGET, {"budget": 0}, {"price": 1}, {"price": None}),
    (Limit.RULES, {"ruled_out": [["material", "Leather"]]}, {"material": "Wool|Leather"}, {}),
    (
        Limit.RULES,
        {"ruled_out": [["colour", "Black"]]},
        {"colour": "Black Nubuck"},
        {"colour": "Blackberry"},
    ),
    (Limit.RULES, {"ruled_out": [["colour", "Blue"]]}, {"colour": "Navy"}, {"colour": "Red"}),
    (Limit.RULES, {"ruled_out": [["colour", "Navy"]]}, {"colour": "Dark navy"}, {"colour": "Blue"}),
    (
        Limit.RULES,
        {"ruled_out": [["material", "Leather"]]},
        {"material": "Nappa leather"},
        {"material": "Faux leather"},
    ),
    (
        Limit.RULES,
        {"ruled_out": [["material", "Leather"]]},
        {"material": "Cotton", "description": "Full-grain leather upper. Cotton laces."},
        {"description": "In imitation leather."},
    ),
    (
        Limit.RULES,
        {"ruled_out": [["style", "Shirt"]]},
        {"style": "Oxford shirt"},
        {"style": "Shirt dress"},
    ),
]


@pytest.mark.parametrize(("limit", "profile", "hidden", "shown"), CASES)
def test_a_limit_holds_everywhere_and_is_named_when_it_empties_a_list(
    limit, profile, hidden, shown
):
    shopper = make_shopper(**profile)
    judge(shopper, 1, in_stock=False)
    barred = make_garment(**hidden)
    assert taste_of(shopper).emptied_by() == limit
    assert taste_of(shopper).next_to_rate() is None

    allowed = make_garment(**shown)
    assert on_page(shopper) == in_mail(shopper) == [allowed]
    assert taste_of(shopper).emptied_by() is None
    pairs = [(shopper.pk, barred.pk), (shopper.pk, allowed.pk)]
    assert still_suggestible(pairs=pairs) == {pairs[1]}


def test_having_rated_everything_is_named_unless_a_limit_hides_something_new():
    shopper = make_shopper(budget=50)
    judge(shopper, 1)
    make_garment(gender="Male")
    assert taste_of(shopper).emptied_by() == Limit.RATED
    make_garment(price=90)
    assert taste_of(shopper).emptied_by() == Limit.BUDGET


def test_a_rule_follows_its_value_through_a_rename():
    shopper = make_shopper(ruled_out=[["brand", "Acme"]])
    make_garment(brand="Acme & Daughters")
    assert on_page(shopper) == [Garment.objects.get()]
    Term.objects.create(attribute="brand", name="Acme & Daughters", synonyms=["Acme"])
    assert on_page(shopper) == []


def test_size_choices_are_those_on_sale_to_the_shopper_and_their_own():
    shopper = make_shopper(sizes={"Shoes": ["UK 9"]})
    make_garment(sizes="Large|s")
    make_garment(sizes="S|M")
    make_garment(sizes="3XL", gender="Male")
    make_garment(sizes="One size", item="Bag")
    assert size_choices(current_snapshot(), taste_of(shopper).needs) == {
        "Top": ["S", "M", "L"],
        "Shoes": ["UK 9"],
    }
