from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from catalog.models import Batch, Feed, Garment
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

    def serve_and_read(content, arrivals="review"):
        site.pages["/feed"] = table_text(*content) if isinstance(content, list) else content
        data = {"url": f"{site.url}/feed", "hours": 6, "arrivals": arrivals}
        post("feed", data=data | {"is_whole_catalogue": "on"})
        return Feed.objects.get().error

    return serve_and_read


def on_sale():
    return dict(Garment.objects.on_sale().values_list("sku", "price"))


def later(**duration):
    return time_machine.travel(timezone.now() + timedelta(**duration))


def test_price_and_stock_update_by_themselves(serve, read):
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
    before = list(Garment.objects.values())
    serve(content, "notify")
    error = serve(content, "notify")
    assert error and cause in error and error in stock_warning()
    assert list(Garment.objects.values()) == before
    assert len(mailoutbox) == 1 and cause in mailoutbox[0].body

    assert not serve(IN_STOCK)
    assert stock_warning() is None


def test_an_unexpected_fault_is_reported_like_any_other(serve, monkeypatch):
    monkeypatch.setattr(feeds, "count_leaving", None)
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
    with later(days=3):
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
