from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.language import Lexicon
from recommender.outfits.dressing.prompts import Wish, read_prompt
from recommender.outfits.dressing.traits import MEN, Slot

LEXICON = Lexicon()


def read(prompt):
    return read_prompt(prompt, LEXICON)


def wish(slot, **values):
    return Wish(slot, tuple(values.items()))


@pytest.mark.parametrize(
    ("prompt", "budget"),
    [
        ("smart casual for a rainy Friday, under 200", "200"),
        ("no more than £1,200", "1200"),
        ("office, 89,95 € max", "89.95"),
        ("budget of $150.", "150"),
        ("between 100 and 250", "250"),
        ("€80 for a date", "80"),
        ("my 30th birthday", None),
        ("size 12 dress", None),
        ("under 10 degrees", None),
        ("a run, up to 10km", None),
        ("under 0", None),
    ],
)
def test_a_figure_is_a_budget_only_when_it_is_money(prompt, budget):
    assert read(prompt).budget == (budget and Decimal(budget))


@pytest.mark.parametrize(
    ("prompt", "settings"),
    [
        ("smart casual for a rainy Friday, under 200", ["Smart casual", "Rain"]),
        ("A SUMMER WEDDING", ["Formal", "Hot weather"]),
        ("black-tie dinner", ["Formal"]),
        ("running errands", ["Casual"]),
        ("working from home", ["At home"]),
        ("office, -5°C", ["Smart", "Cold weather"]),
        ("85 degrees", ["Hot weather"]),
        ("12c and showers", ["Cool weather", "Rain"]),
        ("hot pink", []),
        ("a date, nothing too formal", ["Going out"]),
    ],
)
def test_occasion_and_weather_are_read(prompt, settings):
    assert [setting.name for setting in read(prompt).settings] == settings


@pytest.mark.parametrize(
    ("prompt", "wishes"),
    [
        (
            "a red dress with black boots",
            [wish(Slot.DRESS, colour="Red"), wish(Slot.SHOES, colour="Black", style="Boots")],
        ),
        ("jeans in black", [wish(Slot.BOTTOM, colour="Black", style="Jeans")]),
        ("a linen shirt dress", [Wish(Slot.DRESS, (("material", "Linen"),), "shirt dress")]),
        ("a trench coat", [Wish(Slot.OUTERWEAR, (("style", "Coat"),), "trench coat")]),
        ("all in navy, with a bag", [wish(None, colour="Blue"), wish(Slot.BAG)]),
        ("dress me for a black tie dinner", []),
    ],
)
def test_describing_words_belong_to_their_garment(prompt, wishes):
    assert list(read(prompt).wishes) == wishes


@pytest.mark.parametrize(
    "prompt",
    ["I can't wear heels, wedding", "I don’t wear heels for a wedding", "no heels wedding"],
)
def test_a_refusal_in_any_words_leaves_the_occasion(prompt):
    brief = read(prompt)
    assert (brief.refusals, brief.wishes) == ((wish(Slot.SHOES, style="Heels"),), ())
    assert brief.settings == read("wedding").settings != ()


@pytest.mark.parametrize("prompt", ["not too formal", "no heels or anything formal"])
def test_a_refused_occasion_is_not_asked_for(prompt):
    assert read(prompt).settings == ()


def test_what_is_refused_is_neither_wished_for_nor_shown_to_the_encoder():
    brief = read("party, no heels or red dresses, but a blazer")
    assert brief.refusals == (wish(Slot.SHOES, style="Heels"), wish(Slot.DRESS, colour="Red"))
    assert brief.wishes == (wish(Slot.OUTERWEAR, style="Blazer"),)
    assert "heels" not in brief.words


def test_the_shoppers_words_beat_the_weather():
    assert Slot.OUTERWEAR in read("a cold day").plan.wanted
    assert Slot.OUTERWEAR not in read("a cold day, no jacket").plan.wanted
    assert Slot.OUTERWEAR in read("a hot day, with a blazer").plan.wanted


def test_a_department_can_be_named():
    assert read("something for men").department == MEN


WORDS = "no not under in and with , . £ 200 1,5 ° red dress shirt boots tie suit men cold İ"


@given(st.text(max_size=200) | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_any_text_gives_a_usable_brief(prompt):
    brief = read(prompt)
    assert brief.budget is None or brief.budget > 0
    assert brief.plan.shapes([])
    assert all(refusal.slot is not None or refusal.values for refusal in brief.refusals)
