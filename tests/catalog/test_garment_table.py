import random
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from django.db import connection, transaction

from catalog import garment_table
from catalog.garment_table import GarmentTable, is_loaded, loaded_ids
from catalog.models import CATALOG, WORDS, Garment
from core import versions
from core.bulk import update_rows
from core.models import Change
from core.versions import bump, bumping_at_the_end
from tests.factories import make_garment

pytestmark = pytest.mark.django_db


class Names:
    """A table of names that notes which it has read."""

    def __init__(self, version=CATALOG):
        self.read = []
        self.table = GarmentTable(
            versions=[version], fields=["name"], convert=self._note, dtype=object, blank="gone"
        )

    def _note(self, name):
        self.read.append(name)
        return name

    def now(self, ids=None):
        self.read.clear()
        return self.table.entries(loaded_ids() if ids is None else ids).tolist()


def stored_names():
    return list(Garment.objects.order_by("pk").values_list("name", flat=True))


def rename(garment, name):
    Garment.objects.filter(pk=garment.pk).update(name=name)


def test_only_the_garments_that_were_written_or_added_are_read_again():
    a, b, c, _ = (make_garment(name=name) for name in "abcd")
    (names := Names()).now()
    rename(a, "A")
    update_rows(Garment, ["name"], [("B", b.pk)])
    c.delete()
    make_garment(name="e")
    assert names.now() == ["A", "B", "d", "e"] and sorted(names.read) == ["A", "B", "e"]


def test_a_write_to_other_fields_reads_nothing_and_keeps_the_array():
    make_garment()
    names = Names(WORDS)
    before = names.table.entries(loaded_ids())
    Garment.objects.update(price=3, status=Garment.Status.RETIRED)
    assert names.now() and not names.read and names.table.entries(loaded_ids()) is before


def test_a_garment_that_has_just_been_deleted_is_blank():
    make_garment(name="a"), make_garment(name="b").delete()
    assert Names().now(np.append(loaded_ids(), loaded_ids() + 1)) == ["a", "gone"]


@pytest.mark.parametrize("gap", ["pruned", "too many rows", "unlogged", "rolled back"])
def test_everything_is_read_again_when_the_log_cannot_tell(gap, monkeypatch):
    a, b = make_garment(name="a"), make_garment(name="b")
    (names := Names()).now()
    if gap == "pruned":
        monkeypatch.setattr(versions, "CHANGES_KEPT", 1)
        monkeypatch.setattr(versions, "_PRUNED_EVERY", 1)
        rename(a, "A")
        assert Change.objects.count() == 1
    elif gap == "too many rows":
        monkeypatch.setattr(versions, "MOST_ROWS_LOGGED", 1)
        Garment.objects.update(name="A")
    elif gap == "unlogged":
        with connection.cursor() as cursor:
            cursor.execute("UPDATE catalog_garment SET name = 'A'")
        bump(CATALOG)
    else:
        with transaction.atomic():
            rename(a, "A")
            names.now()
            transaction.set_rollback(True)
    rename(b, "B")
    assert names.now() == stored_names()


def test_a_job_that_holds_its_bumps_back_still_logs_what_it_alters_at_once():
    garment = make_garment(name="a")
    (names := Names()).now()
    with bumping_at_the_end():
        rename(garment, "A")
        assert names.now() == ["A"]


def test_only_the_newest_retired_garments_are_loaded(monkeypatch):
    monkeypatch.setattr(garment_table, "MOST_RETIRED", 1)
    statuses = ["published", "retired", "draft", "retired"]
    on_sale, old, draft, recent = (make_garment(status=status).pk for status in statuses)
    assert loaded_ids().tolist() == [on_sale, draft, recent]
    assert {garment.pk for garment in Garment.objects.filter(is_loaded())} == {*loaded_ids()}
    Garment.objects.filter(pk=old).update(status="published")
    assert old in loaded_ids()


@pytest.mark.django_db(transaction=True)
def test_no_change_is_missed_among_concurrent_writers():
    garments = [make_garment(name="") for _ in range(40)]
    (names := Names()).now()
    start = threading.Barrier(5)

    def write(own):
        start.wait()
        for garment in own:
            with transaction.atomic():
                rename(garment, str(garment.pk))
                threading.Event().wait(random.Random(garment.pk).random() / 200)
        connection.close()

    read = 0
    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, garments[number::4]) for number in range(4)]
        start.wait()
        while not all(writer.done() for writer in writers):
            names.now()
            read += len(names.read)
    assert names.now() == [str(garment.pk) for garment in garments]
    assert read + len(names.read) == len(garments)
