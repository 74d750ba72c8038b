import json
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from catalog.models import Garment
from recommender.outfits.models import Outfit
from stylist.accounts.personal_data import export_account
from tests.conftest import client_of
from tests.factories import make_garment, make_shopper
from tests.outfits import stock_shop


@pytest.fixture
def stock(db):
    return stock_shop(genders=["Female"])


@pytest.fixture
def ids(stock):
    return [stock["Female", f"Blue {style}"].pk for style in ("shirt", "jeans", "trainers")]


def ask(client, **query):
    return client.get(reverse("outfits"), query)


def press(client, ids, **fields):
    data = {"number": 1, "piece": ids, **fields}
    return client.post(reverse("change_outfit"), data, headers={"HX-Request": "true"})


def ids_in(response):
    return {garment.pk for garment in response.context["board"].garments}


def test_three_outfits_show_with_their_totals_and_what_was_understood(stock, shopper_client):
    response = ask(shopper_client, prompt="a rainy weekend, no heels, under 300")
    assert response.context["badges"].held == ["Casual", "Rain", "No heels", "Up to £300"]
    assert len(response.context["boards"]) == 3
    for board in response.context["boards"]:
        assert f"£{sum(garment.price for garment in board.garments):.0f}<" in response.text
    assert not Outfit.objects.exists()


def test_what_the_shop_lacks_is_named(stock, shopper_client):
    Garment.objects.filter(item="Shoes").update(in_stock=False)
    page = ask(shopper_client, prompt="a red dress").text
    assert "We found no shoes" in page
    assert "None quite meets: red dress" in page


def test_a_badge_is_shown_only_if_it_holds_for_every_outfit(stock, ids, shopper_client):
    badges = ask(shopper_client, prompt="no jeans", around=ids[1]).context["badges"]
    assert (badges.held, badges.unmet) == ([], ["No jeans"])
    Garment.objects.filter(style="Sandals").update(in_stock=False)
    assert "Sandals" not in ask(shopper_client, prompt="sandals").context["badges"].held


@pytest.mark.parametrize("limit", ["no lether", "size 12"])
def test_a_limit_that_was_not_understood_is_shown_as_such(stock, shopper_client, limit):
    response = ask(shopper_client, prompt=f"office, {limit}")
    assert response.context["badges"].held == ["Office"]
    assert f"could not apply “{limit}”" in response.text.lower()


def test_a_shop_with_no_prices_does_not_claim_to_keep_a_budget(stock, shopper_client):
    Garment.objects.update(price=None)
    badges = ask(shopper_client, prompt="under 50").context["badges"]
    assert (badges.held, badges.unread) == ([], ["Up to £50"])


def test_an_impossible_budget_says_so(stock, shopper_client):
    assert "Try a higher budget" in ask(shopper_client, prompt="under 2").text


def test_an_empty_shop_says_so(shopper_client):
    assert "nothing in stock" in ask(shopper_client).text


@pytest.mark.parametrize("prompt", ["x" * 201, "a\0b"])
def test_a_bad_prompt_gets_an_error_beside_it(stock, shopper_client, prompt):
    assert "errorlist" in ask(shopper_client, prompt=prompt).text


def test_markup_in_a_prompt_stays_text(stock, shopper_client):
    assert "<b>" not in ask(shopper_client, prompt='"><b>under 99999999999999999999999').text


def test_swapping_keeps_the_other_pieces(ids, shopper_client):
    after = ids_in(press(shopper_client, ids, swap=ids[2]))
    assert after & set(ids) == set(ids[:2])
    assert Garment.objects.get(pk__in=after - set(ids)).item == "Shoes"


def test_a_swap_with_no_alternative_says_so(ids, shopper_client):
    Garment.objects.filter(item="Shoes").exclude(pk=ids[2]).update(in_stock=False)
    response = press(shopper_client, ids, swap=ids[2])
    assert ids_in(response) == set(ids)
    assert "Nothing else" in response.text


def test_restyling_changes_all_but_the_kept_piece(ids, shopper_client):
    assert ids_in(press(shopper_client, ids, action="restyle", keep=ids[1])) & set(ids) == {ids[1]}


def test_a_saved_outfit_is_its_owners_alone_until_it_is_removed(ids, shopper_client):
    def saved(client):
        return len(client.get(reverse("saved_outfits")).context["boards"])

    for _ in range(2):
        press(shopper_client, ids, action="save")
    assert (saved(shopper_client), saved(client_of(make_shopper().user))) == (1, 0)
    press(shopper_client, ids, action="unsave")
    assert not Outfit.objects.exists()


def test_a_verdict_can_be_changed_and_leaves_the_garments_alone(ids, shopper, shopper_client):
    for action, verdict in (("like", 1), ("dislike", -1)):
        press(shopper_client, ids, action=action)
        assert Outfit.objects.get().verdict == verdict
    assert not shopper.feedback.exists()


def test_saved_outfits_are_in_the_data_download(ids, shopper, shopper_client):
    press(shopper_client, ids, action="save", prompt="a picnic")
    data = json.loads(ZipFile(export_account(shopper.user)).read("my-data.json"))
    assert data["outfits"][0]["prompt"] == "a picnic"
    assert "Blue jeans" in [piece["garment"]["name"] for piece in data["outfit pieces"]]


def test_more_saved_outfits_take_no_more_queries(stock, ids, shopper_client):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            shopper_client.get(reverse("saved_outfits"))
        return len(captured)

    press(shopper_client, ids, action="save")
    before = queries()
    for garment in list(stock.values())[:5]:
        press(shopper_client, [*ids, garment.pk], action="save")
    assert queries() == before


def test_a_draft_cannot_be_seen_through_an_outfit(ids, shopper_client):
    draft = make_garment(status="draft").pk
    assert press(shopper_client, [*ids, draft], action="save").status_code == 400
    assert ask(shopper_client, around=draft).status_code == 404
    assert shopper_client.get(reverse("complete_the_look", args=[draft])).status_code == 404


@pytest.mark.parametrize(
    "fields", [{"swap": "x"}, {"keep": "x"}, {"seen": "9" * 30}, {"piece": []}]
)
def test_a_mangled_outfit_is_refused(ids, shopper_client, fields):
    assert press(shopper_client, ids, **fields).status_code == 400


@pytest.mark.parametrize(
    ("fields", "is_completed"),
    [
        ({"item": "Shoes"}, True),
        ({"item": "Accessory", "style": "Scarf"}, True),
        ({"item": "Top", "in_stock": False}, True),
        ({"item": "Top", "gender": "Male"}, False),
        ({"item": "Dress", "style": "Pyjamas"}, False),
        ({"item": ""}, False),
    ],
)
def test_a_garment_page_completes_the_look_if_it_can(stock, shopper_client, fields, is_completed):
    url = reverse("complete_the_look", args=[make_garment(**fields).pk])
    assert ("Complete the look" in shopper_client.get(url).text) == is_completed
