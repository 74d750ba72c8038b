from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import make_garment


def listed(response):
    top = response.context["top"]
    return [
        suggestion.garment
        for suggestion in [*filter(None, [top]), *response.context["suggestions"]]
    ]


def test_the_top_pick_has_a_price_a_link_and_a_reason(shopper_client, likes_jumpers):
    jumper, _ = likes_jumpers
    response = shopper_client.get("/for-you/")
    assert listed(response)[0] == jumper
    assert "You liked 4 of the 5 jumpers you saw" in response.text
    assert "£95" in response.text
    assert f"{jumper.link}?utm_source=stylist" in response.text


def test_a_verdict_shows_on_the_next_request_and_can_be_undone(shopper_client, likes_jumpers):
    jumper, _ = likes_jumpers
    shopper_client.post(f"/garments/{jumper.pk}/verdict/", {"answer": "disliked"})
    assert jumper not in listed(shopper_client.get("/for-you/"))
    assert jumper.name in shopper_client.get("/you/picks/?verdict=disliked").text
    shopper_client.post(f"/garments/{jumper.pk}/verdict/", {"answer": "undo"})
    assert listed(shopper_client.get("/for-you/"))[0] == jumper


def test_an_unknown_answer_is_refused(shopper_client, likes_jumpers):
    url = f"/garments/{likes_jumpers[0].pk}/verdict/"
    assert shopper_client.post(url, {"answer": "maybe"}).status_code == 400


def test_more_neither_repeats_nor_skips_after_a_like(shopper_client, likes_jumpers):
    fresh = {make_garment(style=f"Style {number % 5}") for number in range(30)}
    first = shopper_client.get("/for-you/")
    shopper_client.post(f"/garments/{listed(first)[3].pk}/verdict/", {"answer": "liked"})
    second = shopper_client.get("/for-you/", {"after": first.context["after"]})
    assert not set(listed(first)) & set(listed(second))
    assert fresh <= {*listed(first), *listed(second)}


def test_the_query_count_does_not_grow_with_the_page(shopper_client, likes_jumpers):
    def queries(path):
        shopper_client.get(path)
        with CaptureQueriesContext(connection) as captured:
            shopper_client.get(path)
        return len(captured)

    short = [queries("/for-you/"), queries("/browse/")]
    for number in range(30):
        make_garment(style=f"Style {number}")
    assert [queries("/for-you/"), queries("/browse/")] == short


def test_an_empty_list_names_the_limit_that_emptied_it(shopper_client, shopper, likes_jumpers):
    shopper.budget = 5
    shopper.save()
    assert "nothing here within your budget" in shopper_client.get("/for-you/").text
