import pytest
from django.core.exceptions import ImproperlyConfigured

from catalog.models import Garment, Term
from recommender.feedback import record_feedback
from recommender.models import Shopper
from recommender.suggestions import taste_of
from recommender.tasks import refit
from recommender.taste.past import FEWEST_SHOPPERS
from tests.factories import make_garment, make_shopper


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
