from recommender.models import Verdict
from tests.factories import make_garment


def stock(count, **fields):
    return [make_garment(style=f"Style {number % 7}", **fields) for number in range(count)]


def answer(client, number, *, tick=0, step="next"):
    shown = [garment.pk for garment in client.get(f"/pick/{number}/").context["garments"]]
    data = {"shown": shown, "ticked": shown[:tick], "step": step}
    return client.post(f"/pick/{number}/", data, follow=True)


def test_forty_garments_come_from_the_shoppers_departments(shopper_client):
    stock(45), stock(20, gender="Male")
    pages = [shopper_client.get(f"/pick/{number}/").context for number in range(1, 6)]
    garments = {garment for page in pages for garment in page["garments"]}
    assert len(garments) == 40
    assert {garment.gender for garment in garments} == {"Female"}
    assert not pages[-1]["page"].has_next()


def test_only_the_pages_that_were_seen_count_as_passes(shopper_client, shopper):
    stock(45)
    response = answer(shopper_client, 1, tick=2, step="finish")
    verdicts = list(shopper.feedback.values_list("verdict", flat=True))
    assert (verdicts.count(Verdict.LIKED), verdicts.count(Verdict.PASSED)) == (2, 6)
    assert response.request["PATH_INFO"] == "/for-you/"


def test_the_sheet_resumes_where_it_was_left(shopper_client):
    stock(45)
    answer(shopper_client, 1, tick=1), answer(shopper_client, 2)
    assert shopper_client.get("/pick/").url == "/pick/3/"
    assert shopper_client.get("/pick/1/").text.count(" checked") == 1


def test_at_least_one_must_be_ticked(shopper_client):
    stock(3)
    response = answer(shopper_client, 1, step="finish")
    assert "Tick at least one" in response.text
    assert len(response.context["garments"]) == 3


def test_an_empty_shop_says_so(shopper_client):
    assert "nothing in stock" in shopper_client.get("/", follow=True).text
