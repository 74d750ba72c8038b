import gzip
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from catalog.models import Batch, Entry, Feed, Garment
from stylist.mail.mailings import start_weekly
from stylist.mail.models import Mailing
from stylist.mail.runner import finish_mailing
from stylist.publishing import feed as feeds
from stylist.publishing import tasks
from stylist.publishing.feed import stock_warning
from tests.stylist.mail.helpers import make_subscriber, planned
from tests.uploading import Site, table_text
from tests.uploading import garment_row as row

IN_STOCK = [row(sku, stock="5") for sku in "ABCD"]


@pytest.fixture
def site(settings):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = True
    with Site() as site:
        yield site


@pytest.fixture
def serve(site, post, upload):
    """A shop of four garments. Serves a feed, has it read, and gives the feed's error."""
    post("publish", upload({"a.csv": table_text(*IN_STOCK)}).pk)

    def serve_and_read(content, arrivals="review", **settings):
        site.pages["/feed"] = table_text(*content) if isinstance(content, list) else content
        data = {"url": f"{site.url}/feed", "hours": 6, "arrivals": arrivals}
        post("feed", data=data | {"is_whole_catalogue": "on"} | settings)
        return Feed.objects.get().error

    return serve_and_read


def on_sale():
    return dict(Garment.objects.on_sale().values_list("sku", "price"))


def later(**duration):
    return time_machine.travel(timezone.now() + timedelta(**duration))


def test_price_and_stock_update_by_themselves(serve, read):
    serve(IN_STOCK)
    assert not serve([row("A", stock="0"), row("B", stock="1", price="25"), IN_STOCK[2]])
    assert on_sale() == {"B": 25, "C": 40}
    assert "0 new, 2 changed, 1 gone" in read("feed")


def test_the_feed_is_read_when_it_is_due(serve, site):
    serve(IN_STOCK)
    for hours, readings in [(5, 1), (7, 2), (7, 2)]:
        with later(hours=hours):
            tasks.read_feed()
        assert site.hits["/feed"] == readings


def test_new_garments_wait_in_one_batch_while_prices_go_live(serve, post, read, mailoutbox):
    rows = [row("A", stock="1", price="25"), *IN_STOCK[1:], row("E", stock="1")]
    serve(rows)
    serve(rows)
    assert on_sale() == {"A": 25, "B": 40, "C": 40, "D": 40}
    assert len(mailoutbox) == 1 and "waiting for review" in mailoutbox[0].subject

    waiting = Batch.objects.get(state="review")
    assert "whole catalogue" not in read("detail", waiting.pk)
    post("publish", waiting.pk, data={"notify": ""})
    assert len(on_sale()) == 5
    assert [garment.sku for garment in Mailing.objects.get().batch.arrivals()] == ["E"]


@pytest.mark.parametrize(("arrivals", "mailings"), [("quiet", 0), ("notify", 1)])
def test_new_garments_publish_by_themselves_if_staff_chose_that(serve, arrivals, mailings):
    for _ in range(2):
        serve([*IN_STOCK, row("E", stock="1")], arrivals)
    assert (len(on_sale()), Mailing.objects.count()) == (5, mailings)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "404"),
        ("", "empty"),
        ("sku,name,stock\n", "no usable row"),
        ("<html><body>Down for repairs</body></html>", ""),
        ([row("A", stock="1", price="1"), row("New", stock="1")], "3 of your 4"),
        ([row(sku, stock="0") for sku in "ABC"] + IN_STOCK[3:], "3 of your 4"),
    ],
)
def test_a_bad_feed_changes_nothing_and_tells_staff_once(serve, mailoutbox, content, cause):
    serve(IN_STOCK)
    before = list(Garment.objects.accepted().order_by("pk").values())
    serve(content, "notify")
    error = serve(content, "notify")
    assert error and cause in error and error in stock_warning()
    assert list(Garment.objects.accepted().order_by("pk").values()) == before
    assert len(mailoutbox) == 1 and cause in mailoutbox[0].body

    assert not serve(IN_STOCK)
    assert stock_warning() is None
    assert (Garment.objects.count(), Batch.objects.filter(state="review").count()) == (4, 0)


def test_an_unexpected_fault_is_reported_like_any_other(serve, monkeypatch):
    monkeypatch.setattr(feeds, "take_in", None)
    assert "unexpected" in serve([*IN_STOCK, row("E")])
    assert Garment.objects.count() == 4


def test_a_feed_passes_the_download_guard(serve, site, settings):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = False
    assert "private network" in serve(IN_STOCK)
    assert not site.hits


def test_staff_are_warned_when_stock_is_over_a_week_old(serve, post, read):
    with later(days=6):
        assert stock_warning() is None
    with later(days=8):
        assert "8 days ago" in read("list")
        serve(IN_STOCK)
        assert stock_warning() is None
    post("remove_feed")
    assert not Feed.objects.exists()


def test_old_readings_that_brought_nothing_are_forgotten(serve):
    serve([*IN_STOCK, row("E")], "quiet")
    serve([*IN_STOCK, row("E")], "quiet")
    with later(days=8):
        tasks.read_feed()
    kept = Batch.objects.filter(origin="feed").order_by("pk")
    assert [batch.created_count for batch in kept] == [1, 0]


def test_a_sold_out_garment_leaves_pages_and_pending_mail(serve, client, mailoutbox):
    user = make_subscriber(gender="Non-binary")
    client.force_login(user)
    mailing = planned(start_weekly())
    gone = Garment.objects.get(sku="A")
    page = f"/garments/{gone.pk}/"
    assert page in client.get("/for-you/").text
    assert user.mailed_garments.filter(garment=gone).exists()

    serve([row("A", stock="0"), *IN_STOCK[1:]])
    finish_mailing(mailing=mailing)

    assert page not in client.get("/for-you/").text + client.get("/browse/").text
    (digest,) = mailoutbox
    assert f"/like/{Garment.objects.get(sku='B').pk}/" in digest.body
    assert f"/like/{gone.pk}/" not in digest.body


def many(count=30, **cells):
    """The price is the last column, so that a cut can fall inside it."""
    return [
        {"sku": f"M{n}", "name": f"Shirt {n}", "stock": "5", "price": "129"} | cells
        for n in range(count)
    ]


@pytest.fixture
def large(serve):
    """The shop with thirty more garments, all of which the feed has listed."""
    Garment.objects.all().delete()
    assert not serve(many(), "quiet")
    return serve


def state():
    return set(Garment.objects.accepted().values_list("sku", "price", "in_stock", "status"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table_text(*many(29))[:-4], "cut off"),
        (table_text(*many(30))[:-4], "cut off"),
        (table_text(*many(30))[:-12], "cut off"),
        (table_text(*many(28))[:-2], "cut off"),
        ([cells | {"sku": f"X{n}"} for n, cells in enumerate(many())], "Only 0 of its 30"),
        (many(5, stock="ask") + many()[5:], "5 of its 30 rows"),
        (many(price="12900"), "price of 30"),
        (many(4, price="0") + many()[4:], "price of 4"),
        (many(18), "12 of your 30"),
    ],
    ids=range(9),
)
def test_a_reading_in_doubt_waits_for_staff(large, read, mailoutbox, content, cause):
    before = state()
    assert cause in large(content, "notify")
    assert state() == before
    assert cause in read("detail", Batch.objects.get(state="review").pk)
    assert "up to date" not in read("feed").partition("How it is doing")[2]
    assert len(mailoutbox) == 1 and cause in mailoutbox[0].body


def test_ordinary_readings_are_not_held(large):
    assert not large(many(price="39"))
    assert not large(table_text(*many(price="129")).rstrip())
    assert not large(table_text(*many(26)).rstrip())
    assert len(on_sale()) == 26


def test_shrinking_in_steps_is_held_until_staff_accept_it(large, post):
    assert not large(many(23))
    assert "where there were 30" in large(many(17))
    post("publish", Batch.objects.get(state="review").pk)
    assert (len(on_sale()), Feed.objects.get().error) == (17, "")
    assert not large(many(15))


def test_bad_rows_that_staff_accepted_hold_no_later_reading(large, post, read):
    rows = many(5, stock="ask") + many()[5:]
    large(rows)
    post("publish", Batch.objects.get(state="review").pk)
    assert not large(rows)
    assert len(on_sale()) == 30
    assert "5 rows</a> could not be used" in read("feed")


def test_a_feed_retires_only_what_it_has_listed_at_its_present_address(serve, site):
    serve(IN_STOCK[:3])
    assert len(on_sale()) == 4
    serve(IN_STOCK[:2])
    assert set(on_sale()) == set("ABD")
    site.pages["/other"] = table_text(IN_STOCK[0])
    serve(None, url=f"{site.url}/other")
    assert set(on_sale()) == set("ABD")


def test_a_stock_list_brings_back_only_what_it_retired_itself(serve):
    serve(IN_STOCK)
    serve(IN_STOCK[:3])
    counts = [{"sku": sku, "stock": "1"} for sku in "ABCD"]
    for rows, expected in [(counts, "ABC"), (counts[1:], "BC"), (counts, "ABC")]:
        assert not serve(rows)
        assert set(on_sale()) == set(expected)


def test_a_doubtful_column_holds_the_feed_until_staff_answer(serve, post, read, mailoutbox):
    rows = [{"sku": sku, "price": "25", "Units left": str(n)} for n, sku in enumerate("ABCD")]
    serve(rows)
    assert "--map 'stock=Units left'" in serve(rows)
    assert on_sale() == dict.fromkeys("ABCD", 40) and len(mailoutbox) == 1
    assert "Say which column is which" in read("feed")

    asked = Batch.objects.get(state="mapping")
    post("columns", asked.pk, data=asked.mapping | {"stock": "Units left"})
    assert (on_sale(), Feed.objects.get().error) == (dict.fromkeys("BCD", 25), "")


def test_a_feed_without_stock_is_not_called_up_to_date(serve, read):
    serve([{"sku": sku, "price": "25"} for sku in "ABCD"])
    assert "says nothing about stock" in read("feed")


def test_what_staff_discard_stays_away_until_they_ask_for_it(serve, post, read, mailoutbox):
    rows = [*IN_STOCK, row("E", stock="1")]
    serve(rows)
    post("discard", Batch.objects.get(state="review").pk)
    serve(rows)
    serve(rows, "notify")
    assert (Batch.objects.filter(state="review").count(), len(mailoutbox)) == (0, 1)
    assert "E" not in on_sale() and "1 that you discarded" in read("feed")

    serve([*rows, row("F", stock="1")])
    waiting = Batch.objects.get(state="review")
    assert [garment.sku for garment in waiting.arrivals()] == ["F"]
    post("offer_again")
    assert {garment.sku for garment in waiting.arrivals()} == {"E", "F"}


def test_a_review_outlasts_readings_even_one_that_lacks_its_garment(serve, post, mailoutbox):
    serve([*IN_STOCK, row("E", stock="1"), row("F", stock="1")])
    waiting, entry = Batch.objects.get(state="review"), Entry.objects.get(garment__sku="E")

    def correct(field, value):
        headers = {"HX-Trigger-Name": field}
        assert post("correct", entry.pk, data={field: value}, headers=headers).status_code == 200

    correct("colour", "Red")
    serve([*IN_STOCK, row("F", stock="1")])
    assert [garment.sku for garment in waiting.arrivals()] == ["F"]
    correct("fit", "Slim")
    serve([*IN_STOCK, row("E", stock="1", price="33")])
    post("publish", waiting.pk)
    garment = Garment.objects.on_sale().get(sku="E")
    assert (garment.colour, garment.fit, garment.price) == ("Red", "Slim", 33)
    assert (set(on_sale()), len(mailoutbox)) == (set("ABCDE"), 1)


def test_staff_do_not_publish_garments_that_came_after_they_opened_the_page(serve, post):
    serve([*IN_STOCK, row("E")])
    seen = Entry.objects.get()
    serve([*IN_STOCK, row("E"), row("F")])
    post("publish", seen.batch_id, data={"last_entry": seen.pk})
    assert len(on_sale()) == 4


def test_a_feed_may_be_gzipped_and_in_an_encoding_that_staff_name(serve):
    text = table_text(row("A", name="Sukienka żółta"), *IN_STOCK[1:])
    assert not serve(gzip.compress(text.encode("cp1250")), encoding="cp1250")
    assert Garment.objects.get(sku="A").name == "Sukienka żółta"


def test_a_clock_that_was_once_far_ahead_does_not_stop_the_feed(serve, site):
    serve(IN_STOCK)
    with later(days=365):
        tasks.read_feed()
    tasks.read_feed()
    assert site.hits["/feed"] == 3
