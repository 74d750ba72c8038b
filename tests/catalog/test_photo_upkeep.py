import io
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine
from django.core.cache import cache
from django.core.files.storage import default_storage
from django.utils import timezone

from catalog import tasks
from catalog.batches.publish import clear_discarded, discard_batch
from catalog.batches.start import start_claimed
from catalog.models import Batch, Garment
from catalog.photos import photo_url, read_photo, store_photo, upkeep
from catalog.photos.storage import SIZES, is_stored, storage_name, stored_digests
from core.jobs import LeaseLost
from stylist.mail.models import Mailing
from tests.uploading import Site, photo_bytes, write
from tests.uploading import garment_row as row

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def photos(settings, tmp_path):
    options = {"location": tmp_path / "media", "allow_overwrite": True}
    own = settings.STORAGES["default"] | {"OPTIONS": options}
    settings.STORAGES = settings.STORAGES | {"default": own}
    for colour in ("red", "green", "blue"):
        write(tmp_path / f"{colour}.png", photo_bytes(colour))


@pytest.fixture
def site(settings):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = True
    with Site() as site:
        site.pages["/red.png"] = photo_bytes("red")
        yield site


def cover(sku):
    return Garment.objects.get(sku=sku).cover


def discard(batch):
    discard_batch(batch=batch)
    tasks.clear()


def tend(days_later=0):
    with time_machine.travel(timezone.now() + timedelta(days=days_later)):
        cache.clear()
        upkeep.tend_photos()
        tasks.clear()


def cut(digest, size):
    path = Path(default_storage.path(storage_name(digest, size)))
    path.write_bytes(path.read_bytes()[:-20])


def test_a_discarded_batch_takes_its_own_photos_and_no_others(staged, published, client):
    published(row("A", photos="red.png"))
    batch = staged(row("A", photos="green.png"), row("B", photos="blue.png|red.png"))
    blue = cover("B")
    assert len(stored_digests()) == 3
    discard(batch)
    assert stored_digests() == {cover("A")}
    assert client.get(photo_url(blue, "card")).status_code == 404


def test_photos_that_another_waiting_batch_would_bring_stay(staged, published):
    published(row("A", photos="red.png"))
    staged(row("A", photos="green.png"))
    discard(staged(row("B", photos="green.png")))
    tend(), tend(days_later=100)
    assert len(stored_digests()) == 2


def test_a_batch_that_is_discarded_while_it_is_read_takes_its_photos(staged):
    def discard_midway(step, done=0, total=0):
        if step == "Preparing photos":
            discard_batch(batch=Batch.objects.get())

    with pytest.raises(LeaseLost):
        staged(row("A", photos="red.png"), listener=discard_midway)
    tasks.clear()
    assert not stored_digests()


def test_a_deleted_photo_is_downloaded_again_when_it_is_next_wanted(staged, site):
    discard(staged(row("A", photos=f"{site.url}/red.png")))
    assert not stored_digests()
    staged(row("A", photos=f"{site.url}/red.png"))
    assert is_stored(cover("A"))


def test_a_replaced_photo_stays_a_while_for_old_mail_and_a_banner_for_good(published):
    banner = store_photo(io.BytesIO(photo_bytes("gold")))
    Mailing.objects.create(kind=Mailing.Kind.CAMPAIGN, banner=banner)
    published(row("A", photos="red.png"))
    replaced = cover("A")
    published(row("A", photos="green.png"))
    tend(), tend(days_later=59)
    assert is_stored(replaced)
    tend(days_later=61)
    assert stored_digests() == {banner, cover("A")}


def test_nothing_is_deleted_while_a_batch_is_being_read(staged):
    batch = staged(row("A", photos="red.png"))
    reading = start_claimed(name="another")
    discard(batch)
    assert stored_digests()
    discard(reading)
    assert not stored_digests()


def test_nor_if_one_was_read_since_the_photos_in_use_were_listed(staged, monkeypatch):
    discard_batch(batch=staged(row("A", photos="red.png")))
    clear_discarded()
    list_used = upkeep._used_photos
    monkeypatch.setattr(
        upkeep, "_used_photos", lambda: [list_used(), staged(row("B", photos="red.png"))][0]
    )
    upkeep.delete_due_photos()
    assert is_stored(cover("B"))


@pytest.mark.parametrize("size", SIZES)
def test_the_next_import_mends_a_photo_that_was_cut_off(published, size):
    published(row("A", photos="red.png"))
    cut(cover("A"), size)
    published(row("A", photos="red.png"))
    assert read_photo(cover("A"), size).size == (30, 40)


def test_so_does_one_that_gives_its_address(published, site):
    published(row("A", photos=f"{site.url}/red.png"))
    cut(cover("A"), "thumb")
    published(row("A", photos=f"{site.url}/red.png"))
    assert read_photo(cover("A"), "thumb").size == (30, 40)


def test_upkeep_mends_a_thumbnail_with_no_import(published):
    published(row("A", photos="red.png"))
    cut(cover("A"), "thumb")
    tend()
    assert read_photo(cover("A"), "thumb").size == (30, 40)
