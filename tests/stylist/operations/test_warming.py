import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.corrections import correct_garment
from recommender.engine import current_engine
from stylist.operations import web_server
from stylist.operations.warming import warm
from tests.factories import make_garment

pytestmark = pytest.mark.django_db


def test_an_empty_shop_can_be_warmed_and_then_costs_only_its_stamps():
    warm()
    with CaptureQueriesContext(connection) as queries:
        warm()
    assert all("catalog_version" in query["sql"] for query in queries)


def test_a_change_of_price_reads_one_garment_and_keeps_what_is_slow_to_build():
    garment, _ = make_garment(price=10), make_garment(price=20)
    warm()
    before = current_engine()
    assert "scorer" in vars(before.fitted)
    correct_garment(garment=garment, values={"price": 5})
    with CaptureQueriesContext(connection) as queries:
        warm()
    after = current_engine()
    assert after.snapshot.prices.tolist() == [5, 20]
    assert after.fitted is before.fitted and after.snapshot.matrix is before.snapshot.matrix
    read = [query["sql"] for query in queries if "catalog_garment" in query["sql"]]
    assert read and all(f"BETWEEN {garment.pk} AND {garment.pk}" in sql for sql in read)


def test_a_large_catalogue_gets_one_web_process_unless_more_are_asked_for(monkeypatch, settings):
    monkeypatch.setattr(web_server, "LARGE_CATALOGUE", 1)
    make_garment()
    assert web_server.count_web_processes() == 2
    make_garment()
    assert web_server.count_web_processes() == 1
    settings.STYLIST_WEB_PROCESSES = 3
    assert web_server.count_web_processes() == 3
