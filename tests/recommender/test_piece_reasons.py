import re
from collections import namedtuple
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from core.versions import bump
from recommender.feedback import record_feedback
from recommender.reasons.words import name_things
from recommender.refit import refit_taste
from recommender.stored_fit import TASTE
from recommender.suggestions import taste_of
from tests.factories import make_garment, make_shopper
from tests.recommender.helpers import buy, judge, order

pytestmark = pytest.mark.django_db


def said_of(garment, shopper):
    return taste_of(shopper).case_for(garment).in_favour


@pytest.mark.parametrize("others", [4, 5])
def test_nothing_is_said_of_fewer_than_five_peoples_orders(shopper, others):
    coat, scarf = make_garment(name="Quay Coat"), make_garment(sizes="M|L")
    for _ in range(20):
        make_garment()
    order(shopper, coat, days_ago=30, size="Medium")
    for _ in range(others):
        order(make_shopper(), coat, scarf, days_ago=2, size="M")
    refit_taste()
    told = {"often bought with your Quay Coat", "selling fast in your size"}
    assert set(said_of(scarf, shopper)) - {"you bought one top"} == (told if others == 5 else set())


def test_orders_with_no_dates_do_not_sell_fast(shopper):
    scarf, _, _ = make_garment(), make_garment(), make_garment()
    for _ in range(5):
        order(make_shopper(), scarf)
    refit_taste()
    assert said_of(scarf, shopper) == ["one of our best sellers"]


def test_an_old_fit_does_not_say_what_is_selling_fast(shopper, time_machine):
    scarf, _, _ = make_garment(), make_garment(), make_garment()
    for days_ago in range(5):
        order(make_shopper(), scarf, days_ago=days_ago)
    refit_taste()
    assert said_of(scarf, shopper) == ["selling fast"]
    time_machine.move_to(timezone.now() + timedelta(days=3))
    bump(TASTE)  # as for a process that has just started
    assert said_of(scarf, shopper) == ["one of our best sellers"]


def test_a_style_and_an_item_of_one_name_give_one_count(shopper):
    judge(shopper, 1, 3, item="Dress", style="Dress")
    judge(shopper, 0, 6, item="Dress", style="Wrap")
    judge(shopper, 0, 9, item="Top", style="Shirt")
    dress = make_garment(item="Dress", style="Dress")
    assert taste_of(shopper).case_for(dress) == (["you liked 3 of the 9 dresses you saw"], [])
    assert taste_of(shopper).suggest(1)[0].reason == "you liked 3 of the 9 dresses you saw"


def test_a_jumpsuit_is_not_counted_as_a_dress(shopper):
    buy(shopper, item="Dress", style="Dress")
    buy(shopper, item="Dress", style="Jumpsuit/Playsuit")
    for _ in range(6):
        make_garment(item="Top", style="Shirt")
    dress = make_garment(item="Dress", style="Dress")
    in_favour = taste_of(shopper).case_for(dress).in_favour
    assert [text for text in in_favour if "dress" in text] == ["you bought one dress"]


def test_another_colour_of_a_like_is_called_that(shopper):
    judge(shopper, 1, 1, product="quay", name="Quay Coat", colour="Navy")
    red = make_garment(product="quay", name="Quay Coat", colour="Red")
    assert taste_of(shopper).suggest(1) == [(red, "another colour of the Quay Coat that you liked")]


def test_only_the_strongest_points_are_kept(shopper):
    attributes = ("style", "colour", "material", "fit", "sleeve", "length", "brand")
    liked, passed = (dict.fromkeys(attributes, name) for name in ("Acme", "Zenith"))
    for fields in (liked, passed):
        fields |= {"colour": fields["colour"] + " red", "material": fields["material"] + " wool"}
    judge(shopper, 1, 4, **liked)
    judge(shopper, 0, 4, **passed)
    best, worst = make_garment(**liked), make_garment(**passed)
    assert len(taste_of(shopper).case_for(best).in_favour) == 3
    assert len(taste_of(shopper).case_for(worst).against) == 2


def test_a_garment_published_since_the_refit_is_scored_and_explained_by_its_words(shopper):
    words = "Waxed cotton with a corduroy collar, bellows pockets and brass poppers."
    buy(shopper, name="Quay Coat", description=words, item="")
    make_garment(name="Slip", description="Bias-cut satin.", item="")
    refit_taste()
    taste_of(shopper).suggest(1)
    new = make_garment(name="Jetty Jacket", description=words, item="")
    assert taste_of(shopper).suggest(1) == [(new, "described much like your Quay Coat")]


Entry = namedtuple("Entry", "shopper garment verdict bought size days_ago")
VALUES = {
    "item": ["Dress", "Top"],
    "style": ["Dress", "Shirt", "Top", ""],
    "colour": ["Denim", "Red", "Red|Green"],
    "material": ["Denim", "Wool", ""],
}
TEXTS = [
    "waxed cotton corduroy collar brass poppers pockets",
    "bias cut satin thin straps low back",
]


def random_record(rng):
    garments = [
        make_garment(
            name=f"No{number // 2}",
            product=f"P{number // 2}",
            description=rng.choice([*TEXTS, "", ""]),
            price=int(rng.choice([20, 22, 90])),
            **{attribute: str(rng.choice(names)) for attribute, names in VALUES.items()},
        )
        for number in range(24)
    ]
    odds, record = 1 / np.arange(1, 25), []
    for shopper in [make_shopper() for _ in range(22)]:
        size, buys = str(rng.choice(["S", "M"])), rng.choice([0, 0.6, 1])
        for garment in rng.choice(garments, rng.integers(1, 9), False, p=odds / odds.sum()):
            bought, days_ago = rng.random() < buys, int(rng.choice([1, 3, 40]))
            verdict = 1 if bought else int(rng.choice([1, 1, 0, -1]))
            if bought:
                order(shopper, garment, days_ago=days_ago, size=size)
            else:
                record_feedback(shopper=shopper, garment=garment, verdict=verdict, origin="sheet")
            record.append(Entry(shopper, garment, verdict, bought, size, days_ago))
    return garments, record


def is_called(garment, things):
    held = [(attribute, name) for attribute in VALUES for name in garment.values_of(attribute)]
    return any(things == name_things(*value, count) for value in held for count in (1, 2))


def recount(text, shopper, garment, record):
    """The kind of reason, and whether the record bears it out."""
    own = [entry for entry in record if entry.shopper == shopper]
    likes = [e for e in own if e.verdict == 1 and e.garment != garment]
    buyers = [e for e in record if e.garment == garment and e.bought]
    if found := re.fullmatch(r"(.+?) (?:your (No\d+)|the (No\d+) that you (liked|bought))", text):
        link, was_bought = found[1], found[4] != "liked"
        cited = [e for e in likes if e.garment.name in found.groups() and e.bought == was_bought]
        if link == "another colour of":
            return link, any(e.garment.product == garment.product for e in cited)
        if link == "described much like":
            return link, any(e.garment.description == garment.description != "" for e in cited)
        counted = [e for e in record if (e.bought if "bought" in link else e.verdict == 1)]
        both = [
            {e.shopper for e in counted if e.garment.product == product}
            for product in (garment.product, cited[0].garment.product)
        ]
        return link, len(set.intersection(*both)) >= 5
    if text.startswith("selling fast"):
        sizes = {e.size for e in own if e.bought} if "size" in text else {"S", "M"}
        return "selling fast", sum(e.days_ago <= 14 and e.size in sizes for e in buyers) >= 5
    if text == "one of our best sellers":
        return text, len(buyers) >= 5
    if text == "close to your usual price":
        return text, 2 * sum(abs(e.garment.price - garment.price) <= 2 for e in likes) > len(likes)
    if found := re.fullmatch(r"shoppers like you tend to (pick|skip) (.+)", text):
        fans = {e.shopper for e in record if e.verdict == 1 and is_called(e.garment, found[2])}
        return "others", is_called(garment, found[2]) and (found[1] == "skip" or len(fans) >= 5)
    return "counts", are_counts_true(text, garment, own)


def are_counts_true(text, garment, own):
    text = re.sub(r"^none of your likes are", "you liked 0", text)
    text = re.sub(r"did not pick the one", "liked 0 of the 1", text.replace("both", "all 2"))
    text = re.sub(r"all (\d+)", r"\1 of the \1", text.replace("the one", "all 1"))
    text = re.sub(r"\bone\b", "1", text.replace("none", "0"))
    verb, count, seen, things = re.fullmatch(
        r"you (liked|bought) (\d+) (?:of the (\d+) )?(.+?)(?: you saw)?", text
    ).groups()
    theirs = [entry for entry in own if is_called(entry.garment, things)]
    counted = sum(entry.bought if verb == "bought" else entry.verdict == 1 for entry in theirs)
    return is_called(garment, things) and int(count) == counted and seen in (None, str(len(theirs)))


@pytest.mark.parametrize("seed", [0, 1])
def test_every_reason_survives_a_recount(seed):
    rng = np.random.default_rng(seed)
    garments, record = random_record(rng)
    refit_taste()
    kinds = set()
    for shopper in dict.fromkeys(entry.shopper for entry in record):
        taste = taste_of(shopper)
        said = [*zip(garments, taste.reasons(np.arange(len(garments))), strict=True)]
        for garment in rng.choice(garments, 3):
            said += [(garment, text) for side in taste.case_for(garment) for text in side]
        for garment, text in said:
            if text != "something different to try":
                kind, is_true = recount(text, shopper, garment, record)
                assert is_true, text
                kinds.add(kind)
    assert kinds >= {"counts", "another colour of", "often bought with", "described much like"}
