import gzip
import io
import threading
import time

import pytest
from requests_hardened import ip_filter_adapter

from catalog.models import Garment
from core import downloader
from core.downloader import SILENCES_TO_GIVE_UP, Downloader, DownloadFailed
from tests.uploading import Site, photo_bytes, write
from tests.uploading import garment_row as row


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(downloader, "FIRST_RETRY_SECONDS", 0)
    with Site() as site:
        yield site


def fetch(url, **options):
    file = io.BytesIO()
    limits = {"allow_private": True, "max_bytes": 1000, "max_seconds": 30}
    with Downloader(**limits | options) as downloader:
        downloader.download(url, file)
    return file.read()


def test_a_private_address_is_refused_unless_the_operator_allows_it(site, staged, settings):
    site.pages["/a.png"] = photo_bytes()
    batch = staged(row("A", photos=f"{site.url}/a.png"))
    assert "private network" in batch.problems.get().message
    assert not site.hits

    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = True
    assert not staged(row("B", photos=f"{site.url}/a.png")).problems.exists()
    assert Garment.objects.get(sku="B").cover


def test_a_redirect_to_a_private_address_is_refused(site, monkeypatch):
    check = ip_filter_adapter.filter_host

    def count_the_site_as_public(host, port, allow_loopback):
        return check(host, port, allow_loopback=allow_loopback or port == site.server_port)

    monkeypatch.setattr(ip_filter_adapter, "filter_host", count_the_site_as_public)
    with Site() as inner:
        site.pages["/file"] = inner.pages["/file"] = "content"
        site.pages["/near"] = lambda handler: handler.answer(302, Location="/file")
        site.pages["/away"] = lambda handler: handler.answer(302, Location=f"{inner.url}/file")
        assert fetch(f"{site.url}/near", allow_private=False) == b"content"
        with pytest.raises(DownloadFailed, match="private network"):
            fetch(f"{site.url}/away", allow_private=False)
        assert not inner.hits


def test_a_passing_fault_is_retried_and_a_missing_file_is_not(site):
    answers = iter([(503, b""), (429, b""), (200, b"content")])
    site.pages["/busy"] = lambda handler: handler.answer(*next(answers))
    assert fetch(f"{site.url}/busy") == b"content"
    with pytest.raises(DownloadFailed, match="404"):
        fetch(f"{site.url}/gone")
    assert site.hits == {"/busy": 3, "/gone": 1}


def trickle(handler):
    handler.answer(200)
    for _ in range(500):
        handler.wfile.write(b"x")
        time.sleep(0.02)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda h: h.answer(200, Content_Length="5000"), "larger"),
        (lambda h: h.answer(200, bytes(5000)), "larger"),
        (lambda h: h.answer(200, gzip.compress(bytes(5000)), Content_Encoding="gzip"), "larger"),
        (lambda h: h.answer(200, b"half", Content_Length="8"), "broke off"),
        (lambda h: h.answer(302, Location="/file"), "too many times"),
        (lambda h: h.answer(302, Location="file:///photo.jpg"), "not a valid"),
        (lambda h: time.sleep(3), "did not answer"),
        (trickle, "too long"),
    ],
)
def test_a_download_that_will_not_end_well_is_cut_off(site, monkeypatch, answer, cause):
    if cause == "did not answer":
        monkeypatch.setattr(downloader, "TIMEOUTS", (5, 0.05))
    site.pages["/file"] = answer
    with pytest.raises(DownloadFailed, match=cause):
        fetch(f"{site.url}/file", max_seconds=0.1 if answer is trickle else 30)


def test_a_host_that_has_stopped_answering_is_not_asked_for_ever(site):
    site.pages["/file"] = lambda handler: None
    with Downloader(allow_private=True, max_bytes=10, max_seconds=30) as downloader:
        for _ in range(20):
            with pytest.raises(DownloadFailed):
                downloader.download(f"{site.url}/file", io.BytesIO())
    assert site.hits["/file"] == SILENCES_TO_GIVE_UP


def test_photos_download_in_parallel_and_only_once(site, published, settings):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = True
    together = threading.Barrier(4, timeout=15)

    def answer_when_all_have_asked(handler):
        together.wait()
        handler.answer(200, photo_bytes())

    site.pages = {f"/{sku}.png": answer_when_all_have_asked for sku in "ABCD"}
    rows = [row(sku, photos=f"{site.url}/{sku}.png") for sku in "ABCD"]
    assert not published(*rows).problems.exists()
    assert published(*rows).updated_count == 0
    assert list(site.hits.values()) == [1] * 4


def test_with_downloads_off_urls_are_left_alone(site, published, settings):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = True
    batch = published(row("A", photos=f"{site.url}/a.png"), downloads_photos=False)
    assert (batch.problems.count(), site.hits) == (0, {})


def test_magentos_photo_paths_are_found_in_the_upload_or_on_the_shop(
    site, staged, tmp_path, settings
):
    settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS = True
    site.pages["/media/catalog/product/m/a/mac.png"] = photo_bytes()
    write(tmp_path / "c/a/cap.png", photo_bytes("blue"))
    paths = {"MAC": "/m/a/mac.png", "CAP": "/c/a/cap.png"}
    rows = (
        {"sku": s, "name": s, "attribute_set_code": "A", "base_image": p} for s, p in paths.items()
    )
    assert not staged(*rows, shop_address=site.url).problems.exists()
    assert [len(garment.photos) for garment in Garment.objects.all()] == [1, 1]
    assert len(site.hits) == 1
