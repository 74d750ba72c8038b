"""The calls about one shopper, and that nobody else can make them."""

import io
import time

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from recommender.suggestions import taste_of
from stylist.accounts.models import User
from stylist.api.customer_proofs import replace_signing_secret
from stylist.api.keys import revoke_api_key
from stylist.api.models import ApiKey
from tests.factories import make_shopper
from tests.stylist.api.calls import connect_shopify, post, skus, through_proxy, token

pytestmark = pytest.mark.usefixtures("customers")

ADA = "ada@example.com"


def with_token(text, query=""):
    return Client().get(
        f"/api/v1/customer/picks{query}", headers={"Authorization": f"Bearer {text}"}
    )


def test_picks_are_those_of_the_shoppers_own_page(server, customers):
    response = post(server, "picks", email=" Ada@Example.com", count=3)
    own = [(garment.sku, reason) for garment, reason in taste_of(customers[0]).suggest(3)]
    assert [(g["sku"], g["reason"]) for g in response.json()["garments"]] == own
    assert own[0][0].startswith("Jumper")
    assert "no-store" in response["Cache-Control"]
    assert post(server, "picks", email="nobody@example.com").status_code == 404


def test_a_shopper_with_no_likes_gets_what_is_trending_within_their_limits(server):
    make_shopper("new@example.com", ruled_out=[["item", "Top"], ["item", "Shoes"]])
    assert {sku[:-1] for sku in skus(post(server, "picks", email="new@example.com"))} == {"Jeans"}


def test_a_verdict_changes_the_picks_and_can_be_taken_back(server):
    def give(verdict):
        return post(server, "feedback", email=ADA, sku=f"{top}-M", verdict=verdict).json()

    top = skus(post(server, "picks", email=ADA))[0]
    assert give("disliked") == give("passed") == {"sku": top, "verdict": "disliked"}
    assert top not in skus(post(server, "picks", email=ADA, count=100))
    assert give("undo") == {"sku": top, "verdict": None}
    assert skus(post(server, "picks", email=ADA))[0] == top


@pytest.mark.parametrize("call", ["picks", "feedback"])
def test_nothing_but_a_live_key_opens_the_keyed_calls(key, staff_client, call):
    revoke_api_key(key=ApiKey.objects.get())
    bearers = (key, "stylist_wrong", token(ADA), "")
    clients = [Client(headers={"Authorization": f"Bearer {bearer}"}) for bearer in bearers]
    for client in (Client(), staff_client, *clients):
        assert post(client, call, email=ADA, sku="Shirt0", verdict="liked").status_code == 401


def test_the_command_prints_a_key_and_nothing_else_and_stores_only_its_hash():
    call_command("create_api_key", "Our app", stdout=(out := io.StringIO()), stderr=out)
    [secret] = out.getvalue().split()
    assert skus(post(Client(headers={"Authorization": f"Bearer {secret}"}), "picks", email=ADA))
    assert secret[8:-4] not in repr(list(ApiKey.objects.values()))
    with pytest.raises(CommandError, match="blank"):
        call_command("create_api_key", " ")


def test_a_token_gives_its_own_customers_picks_whatever_else_is_sent():
    assert skus(with_token(token(ADA), "?email=bea@example.com"))[0].startswith("Jumper")
    assert skus(with_token(token("Bea@example.com")))[0].startswith("Jeans")


def test_a_customer_who_is_unknown_or_switched_off_gets_what_is_trending(client):
    User.objects.filter(email=ADA).update(is_active=False)
    for email in (ADA, "nobody@example.com"):
        assert skus(with_token(token(email))) == skus(client.get("/api/v1/trending"))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"secret": "s" * 64}, "not signed with"),
        ({"algorithm": "none"}, "alg"),
        ({"lasts": -300}, "expired"),
        ({"lasts": None}, "exp"),
        ({"lasts": 86400}, "within an hour"),
    ],
)
def test_a_bad_token_is_refused_with_its_cause(changes, cause):
    response = with_token(token(ADA, **changes))
    assert response.status_code == 401
    assert cause in response.json()["detail"]


def test_neither_a_bare_address_nor_another_customers_signature_will_do():
    header, _, signature = token(ADA).split(".")
    spliced = f"{header}.{token('bea@example.com').split('.')[1]}.{signature}"
    assert [with_token(text).status_code for text in (ADA, "1", spliced)] == [401] * 3


def test_tokens_outlast_a_new_key_of_ours_but_not_a_new_secret(settings):
    signed = token(ADA)
    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "new" * 20
    assert with_token(signed).status_code == 200
    replace_signing_secret()
    assert with_token(signed).status_code == 401


def test_shopifys_proxy_gives_the_logged_in_customers_picks(client, customers):
    def picks(query):
        return client.get("/api/v1/shopify/picks", query)

    assert picks(through_proxy(1)).status_code == 401
    connect_shopify(customers)
    assert [sku[:5] for sku in skus(picks(through_proxy(2, sent=[("count", 1)])))] == ["Jeans"]
    assert skus(picks(through_proxy(1)))[0].startswith("Jumper")
    for guest in ("", 99):
        assert skus(picks(through_proxy(guest))) == skus(client.get("/api/v1/trending"))
    refused = [
        {"logged_in_customer_id": 2},
        through_proxy(1) | {"logged_in_customer_id": 2},
        through_proxy("", sent=[("logged_in_customer_id", 2)]),
        through_proxy(2, secret="another app's"),
        through_proxy(2, shop="other.myshopify.com"),
        through_proxy(2, timestamp=int(time.time()) - 300),
    ]
    assert [picks(query).status_code for query in refused] == [401] * len(refused)
