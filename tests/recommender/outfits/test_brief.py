import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.language.lexicon import STARTER
from catalog.language.requests import read_request
from recommender.outfits.dressing import occasions
from recommender.outfits.dressing.appeal import suitability
from recommender.outfits.dressing.brief import Guess, read_brief
from recommender.outfits.prompt_pictures import guess_occasion
from tests.outfits import basics, traits_of


def read(prompt, *guess):
    return read_brief(read_request(prompt, STARTER), *guess)


@pytest.mark.parametrize(
    ("prompt", "settings"),
    [
        ("smart casual for a rainy Friday, under 200", ["Smart casual", "Rain"]),
        ("A SUMMER WEDDING", ["Wedding", "Hot weather"]),
        ("my uncle's funeral", ["Funeral"]),
        ("black-tie dinner", ["Black tie"]),
        ("running errands", ["Casual"]),
        ("working from home", ["At home"]),
        ("long haul flight", ["Travel"]),
        ("office, -5°C", ["Office", "Snow and ice"]),
        ("85 degrees", ["Hot weather"]),
        ("12c and showers", ["Cool weather", "Rain"]),
        ("hot pink", []),
        ("no heels wedding", ["Wedding"]),
        ("a date, nothing too formal", ["Dinner", "Not too formal"]),
        ("something comfy for a wedding", ["Wedding", "Comfortable"]),
        ("minus 2 outside", ["Snow and ice"]),
        ("for 10-12 people, 70 fahrenheit", ["Mild weather"]),
        ("a work party", ["Party"]),
        ("a birthday picnic", ["Casual"]),
        ("my birthday", ["Party"]),
        ("to the post office", ["Casual"]),
        ("lunch with a client", ["Office"]),
        ("an outdoor concert at a festival", ["Festival or gig"]),
        ("tidying the shed", ["Chores"]),
        ("a skiing holiday", ["Outdoors", "Snow and ice"]),
        ("in bed with a cold", ["At home"]),
        ("not too dressy", ["Not too formal"]),
        ("something modest for work", ["Office", "Modest"]),
    ],
)
def test_occasion_weather_and_manner_are_read(prompt, settings):
    assert [setting.name for setting in read(prompt).named] == settings


def test_a_limit_that_became_a_manner_is_neither_a_refusal_nor_unread():
    request = read("nothing too revealing or bright, no heels").request
    assert (list(map(str, request.refusals)), request.unread) == (["No heels"], ())


@pytest.mark.parametrize(
    ("prompt", "is_guessed"),
    [("a luau", True), ("a luau party", False), ("jeans in the rain", False), ("", False)],
)
def test_only_words_with_no_other_meaning_are_guessed_at(prompt, is_guessed):
    assert read(prompt, lambda words: Guess(occasions.OCCASIONS["Beach"])).is_guessed == is_guessed


@pytest.mark.parametrize(
    ("words", "name"),
    [("weightlifting", "Sport"), ("renewing our vows", "Wedding"), ("qwerty zxcv", None)],
)
def test_the_encoder_places_an_occasion_that_is_not_listed(real_model, words, name):
    assert guess_occasion(words).occasion == occasions.OCCASIONS.get(name)


@pytest.mark.parametrize("setting", occasions.SETTINGS, ids=lambda setting: setting.name)
def test_every_setting_names_garments_that_exist_and_suits_some(setting):
    assert suitability(traits_of(basics()), setting).suits.any()
    assert setting.weather in ("", *occasions.WEATHERS)


WORDS = "no not under in and with , . £ 200 1,5 ° red dress formal wedding tie suit men cold İ"


@given(st.text(max_size=200) | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_any_text_gives_an_occasion_and_a_weather(prompt):
    occasion, weather, *_ = read(prompt).settings
    assert occasion.polish
    assert weather in (*occasions.WEATHERS.values(), occasions.ANY_WEATHER)
