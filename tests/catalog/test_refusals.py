import pytest

from catalog.language.index_terms import TermReader
from catalog.models import Garment, Term
from catalog.refusals import refused
from catalog.requests import understand
from catalog.snapshot import current_snapshot
from catalog.word_index import current_word_index
from core.bulk import update_rows
from tests.factories import make_garment

pytestmark = pytest.mark.django_db


def left_out(text):
    snapshot = current_snapshot()
    return set(snapshot.ids[refused(understand(text).refusals, snapshot)].tolist())


def shoes(description="", **fields):
    return {"item": "Shoes", "description": description, **fields}


def bottom(description="", **fields):
    return {"item": "Bottom", "description": description, **fields}


def said(description, **fields):
    return {"description": description, **fields}


CASES = {
    "no heels": (
        [
            shoes(style="Heels"),
            shoes(style="Heeled sandals"),
            shoes(style="Wedge"),
            shoes(name="Ada stiletto boot"),
            shoes("Mules with covered block heels."),
            shoes("Suede ankle boots. Heel approx. 7.5 cm."),
            shoes('Boots on a 3" heel.'),
        ],
        [
            shoes("Ballet pumps with a bow. Heel 1 cm."),
            shoes("Trainers with a heel tab and a loop at the heel."),
            said("Midi dress. Heels make it an evening piece.", item="Dress"),
        ],
    ),
    "no jeans": (
        [
            bottom("5-pocket jeans in washed cotton.", style="Trousers"),
            bottom(name="Skinny Jean"),
            bottom(style="Trousers", keyword="Denim"),
        ],
        [
            bottom("Chinos in twill.", name="Pepe Jeans chino", brand="Pepe Jeans"),
            bottom("Skirt in denim.", style="Skirt"),
            said("Blouse. Wear it with jeans."),
            {"name": "Jeans jacket", "item": "Outerwear"},
        ],
    ),
    "no hood": (
        [
            {"style": "Hoodie"},
            {"name": "Hooded parka"},
            said("Padded jacket with a lined hood.", item="Outerwear"),
        ],
        [said("Jacket without a hood."), said("No hood or pockets."), {"name": "Childhood tee"}],
    ),
    "no leather": (
        [
            {"material": "Suede"},
            {"colour": "Black Nubuck"},
            said("Full-grain leather upper | 100% cotton laces", material="Cotton"),
            said("Wear this leather jacket with anything."),
            said("Double layer canvas with leather trim."),
        ],
        [
            {"material": "Faux leather"},
            said("Boots in imitation leather with imitation suede details."),
            said("Leather-look leggings, completely leather-free."),
            said("Looks great under a leather jacket."),
            said("Soft. Layer under a leather jacket, or dress it up with leather boots."),
            said("Just add leather boots. Shown with a leather belt. Also comes in leather."),
        ],
    ),
    "no lace": (
        [said("Top with a lacy yoke."), {"keyword": "Lace"}],
        [said("Lace-up boots with laces.")],
    ),
    "no ruffles": ([said("Frilled blouse."), {"name": "Ruffled top"}], [said("Truffle brown.")]),
    "no skirts": ([bottom(name="Miniskirt")], [said("Dress with a tiered skirt.", item="Dress")]),
    "no dresses": ([{"item": "Dress"}, {"name": "Shirt dress"}], [{"name": "Dress shirt"}]),
    "no shirts": ([said("Shirt in poplin.")], [said("T-shirt in jersey."), {"style": "T-shirt"}]),
    "no belt": ([said("Dress with a tie belt.", item="Dress")], [bottom("Jeans with belt loops.")]),
    "no black": (
        [{"colour": "Black|White"}, {"name": "Black tee"}],
        [said("Also available in black.")],
    ),
    "no prints": ([{"keyword": "Stripe"}, said("Leopard-print top.")], [{"keyword": "Solid"}]),
    "no long sleeves": (
        [{"sleeve": "Long"}, said("Top with long raglan sleeves.")],
        [said("Long top with short sleeves."), {"length": "Long"}],
    ),
    "nothing long": (
        [said("Long, airy dress."), {"name": "Maxi skirt"}],
        [said("Top with long sleeves.")],
    ),
    "no trousers": ([bottom(name="Kick flares")], [bottom("Short, flared skirt.")]),
    "no flares": ([bottom("Flared trousers.")], [bottom("Short, flared skirt.")]),
    "cover my arms": (
        [said("Top with shoulder straps.")],
        [said("Bag with a shoulder strap.", item="Bag")],
    ),
    "no peplum": ([said("Top with a peplum.")], [{}]),
    "no bombers": ([{"name": "Bomber jacket"}], [{"style": "Jacket"}]),
    "no red dresses": (
        [{"item": "Dress", "colour": "Red"}],
        [{"item": "Dress", "colour": "Blue"}, {"colour": "Red"}],
    ),
    "jeans, not trousers": (
        [bottom(style="Trousers"), bottom(style="Chinos")],
        [bottom("Jeans in denim.", style="Trousers")],
    ),
    "no heels except wedges": ([shoes(style="Heels")], [shoes("Wedge-heeled sandals.")]),
    "no jumpsuits": (
        [{"style": "Jumpsuit/Playsuit"}, bottom(name="Boilersuit")],
        [{"style": "Suit"}],
    ),
    "not New Look": ([{"brand": "New Look"}], [said("A new look for spring.")]),
}


@pytest.mark.parametrize("text", CASES)
def test_a_refusal_goes_by_attributes_name_and_own_description(text):
    hidden, shown = ([make_garment(**fields) for fields in group] for group in CASES[text])
    out = left_out(text)
    assert [garment.pk in out for garment in hidden + shown] == [True] * len(hidden) + [
        False
    ] * len(shown)


def test_the_shops_own_synonyms_count_in_descriptions():
    Term.objects.create(attribute="material", name="Modal", synonyms=["beech fibre"])
    garment = make_garment(description="Knitted from beech fibres.")
    assert left_out("no modal") == {garment.pk}


def test_stock_and_prices_leave_the_index_alone():
    garment = make_garment()
    index = current_word_index()
    Garment.objects.update(in_stock=False)
    update_rows(Garment, ["price"], [(3, garment.pk)])
    garment.save(update_fields=["sizes"])
    assert current_word_index() is index


def test_only_changed_words_are_read_again(monkeypatch):
    hooded, plain, gone = (make_garment(description=d) for d in ("A hood.", "A belt.", "A hood!"))
    assert left_out("no hood") == {hooded.pk, gone.pk}
    read, codes = [], TermReader.codes
    monkeypatch.setattr(
        TermReader, "codes", lambda self, **text: read.append(text["name"]) or codes(self, **text)
    )
    gone.delete()
    update_rows(Garment, ["description"], [("A hood.", plain.pk)])
    assert left_out("no hood") == {hooded.pk, plain.pk}
    assert read == [plain.name]
