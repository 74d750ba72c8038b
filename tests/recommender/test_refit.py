import pytest
from django.core.exceptions import ImproperlyConfigured

from catalog.models import Garment, Term
from recommender.feedback import record_feedback
from recommender.models import Shopper
from recommender.suggestions import taste_of
from recommender.tasks import refit
from recommender.taste.past import FEWEST_SHOPPERS
from tests.factories import make_garment, make_shopper
from tests.recommender.helpers import order
from tests.stylist.mail.helpers import make_subscriber, send_weekly


@pytest.fixture
def acme_is_popular(db):
    garments = [make_garment(brand=brand) for brand in ("Plain", "Acme") * 5]
    for _ in range(FEWEST_SHOPPERS):
        shopper = make_shopper()
        for garment in garments:
            verdict = garment.brand == "Acme"
            record_feedback(shopper=shopper, garment=garment, verdict=verdict, origin="sheet")


def test_after_a_refit_a_newcomer_is_told_what_others_pick(acme_is_popular, shopper):
    assert taste_of(shopper).suggest(1)[0].garment.brand == "Plain"
    refit()
    garment, reason = taste_of(shopper).suggest(1)[0]
    assert (garment.brand, reason) == ("Acme", "shoppers like you tend to pick pieces from Acme")


def test_a_fit_outlasts_new_values_and_renames(acme_is_popular, shopper):
    refit()
    make_garment(brand="Aardvark", colour="Red")
    Garment.objects.filter(brand="Acme").update(brand="Zenith")
    Term.objects.create(attribute="brand", name="Zenith", synonyms=["Acme"])
    assert taste_of(shopper).suggest(1)[0].garment.brand == "Zenith"


def test_what_shoppers_taught_goes_when_they_do(acme_is_popular, shopper):
    refit()
    assert taste_of(shopper).scores.any()
    Shopper.objects.exclude(pk=shopper.pk).delete()
    refit()
    assert not taste_of(shopper).scores.any()


def test_the_even_prior_ignores_other_shoppers(acme_is_popular, shopper, settings):
    settings.STYLIST_TASTE_PRIOR = "even"
    refit()
    assert not taste_of(shopper).scores.any()


def test_an_unknown_prior_is_named(shopper, settings):
    settings.STYLIST_TASTE_PRIOR = "laplace"
    make_garment()
    with pytest.raises(ImproperlyConfigured, match="laplace"):
        taste_of(shopper)


@pytest.mark.parametrize(
    ("origin", "teaches"), [("sheet", True), ("for_you", False), ("mail", False), ("browse", False)]
)
def test_likes_of_what_was_shown_for_its_score_teach_the_shop_nothing(shopper, origin, teaches):
    shown, other = make_garment(brand="Acme"), make_garment(brand="Plain")
    for _ in range(FEWEST_SHOPPERS):
        record_feedback(shopper=make_shopper(), garment=shown, verdict=1, origin=origin)
    refit()
    scores = dict(zip((shown, other), taste_of(shopper).scores, strict=True))
    assert (scores[shown] > scores[other] + 1e-4) == teaches


@pytest.mark.parametrize(("days_ago", "teaches"), [(0, False), (3, True)])
def test_nor_do_purchases_that_followed_a_mail(shopper, days_ago, teaches):
    customers = [make_subscriber().shopper for _ in range(5)]
    mailed = make_garment()
    send_weekly()
    other = make_garment()
    for customer in customers:
        order(customer, mailed, days_ago=days_ago)
    refit()
    taste = taste_of(shopper)
    of_mailed, of_other = taste.scores[taste.snapshot.rows_of([mailed.pk, other.pk])]
    assert (of_mailed > of_other + 1e-4) == teaches


def test_sales_follow_their_garments_and_products_through_a_changed_catalogue(shopper):
    gone, plain, coat, scarf = (make_garment() for _ in range(4))
    for _ in range(6):
        order(make_shopper(), coat, scarf)
    refit()
    gone.delete()
    order(shopper, coat)
    Garment.objects.filter(pk=scarf.pk).update(in_stock=False)
    new_colour = make_garment(product=scarf.product)
    first, second = taste_of(shopper).suggest(2)
    assert first == (new_colour, f"often bought with your {coat.name}")
    assert second.garment == plain


def test_a_change_of_stock_or_price_keeps_what_is_slow_to_build(shopper):
    garment = make_garment()
    before = taste_of(shopper).engine
    Garment.objects.update(price=1, in_stock=False)
    after = taste_of(shopper)
    assert after.engine.fitted is before.fitted
    assert not after.allowed.any()
    Garment.objects.filter(pk=garment.pk).update(name="Quay Coat")
    assert taste_of(shopper).engine.fitted.names == ["Quay Coat"]
