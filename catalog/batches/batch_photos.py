"""Turn a batch's photo references into stored photos, on every core."""

import hashlib
import io
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar
from urllib.parse import quote, unquote

from django.conf import settings

from catalog.batches.unpack import READ_ERRORS, Member, Upload, file_name
from catalog.formats.drafts import GarmentDraft
from catalog.models import DownloadedPhoto
from catalog.photos.decoder import MAX_PHOTO_BYTES, BadPhoto
from catalog.photos.storage import PHOTO_PATH, is_on_disk, is_stored, store_photo
from catalog.photos.upkeep import give_up_photos, stop_deleting_photos
from core.bulk import in_chunks, insert_rows
from core.downloader import Downloader, DownloadFailed
from core.jobs import LeaseLost
from core.progress import Listener
from core.tables.problems import RowProblem

T = TypeVar("T")

PARALLEL_DOWNLOADS = 10  # As many as Requests keeps connections to one host.
CORES = os.cpu_count() or 1


@dataclass
class Photos:
    """What became of each reference. One that is in neither was a URL, left alone."""

    digests: dict[str, str] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def record(self, reference: str, digest: str, failure: str) -> None:
        if failure:
            self.failures[reference] = failure
        else:
            self.digests[reference] = digest

    def of(self, draft: GarmentDraft) -> tuple[str, ...]:
        found = map(self.digests.get, draft.photos)
        return tuple(dict.fromkeys(filter(None, found)))

    def put_into(self, drafts: list[GarmentDraft]) -> None:
        """Replace the drafts' references with digests."""
        for draft in drafts:
            if draft.photos:
                draft.lacks_photos = not all(photo in self.digests for photo in draft.photos)
                draft.photos = self.of(draft)

    def problems(self, draft: GarmentDraft) -> Iterator[RowProblem]:
        for reference in draft.photos:
            if failure := self.failures.get(reference):
                yield RowProblem(draft.row, f"Photo {reference[:200]}: {failure}")


def gather_photos(
    *,
    drafts: list[GarmentDraft],
    upload: Upload,
    download: bool,
    is_scheduled: bool,
    progress: Listener,
) -> Photos:
    photos = Photos()
    references = list(dict.fromkeys(photo for draft in drafts for photo in draft.photos))
    if references:
        stop_deleting_photos()
    members, urls = _find_members(references, upload), []
    for reference in references:
        if reference in members:
            continue
        if (ours := PHOTO_PATH.search(reference)) and is_stored(ours["digest"]):
            photos.digests[reference] = ours["digest"]  # The table is one of our own exports.
        elif _is_url(reference):
            urls.append(reference)
        else:
            photos.failures[reference] = "The upload has no such file, or several of that name."
    try:
        if members:
            _store_members(members, photos, progress)
        if download and urls:
            # Opening every photo would take most of a feed's reading, and upkeep mends them too.
            photos.digests |= _downloaded_before(urls, check=is_on_disk() and not is_scheduled)
            _download(urls, photos, progress)
    except LeaseLost:  # As when staff discard the batch while it is being read.
        give_up_photos(photos.digests.values())
        raise
    return photos


def point_paths_at(folder: str, *, drafts: list[GarmentDraft], upload: Upload) -> None:
    """Turn the paths that the upload has no file for into addresses in the shop's own folder."""
    paths = [photo for draft in drafts for photo in draft.photos if not _is_url(photo)]
    absent = set(paths) - _find_members(paths, upload).keys()
    for draft in drafts:
        draft.photos = tuple(
            f"{folder}/{quote(photo.lstrip('/'))}" if photo in absent else photo
            for photo in draft.photos
        )


def _is_url(reference: str) -> bool:
    return reference[:8].lower().startswith(("http://", "https://"))


def _find_members(references: list[str], upload: Upload) -> dict[str, Member]:
    """The uploaded file for each reference that has one. It spares a URL its download."""
    paths = {
        reference: unquote(reference.partition("?")[0]) if _is_url(reference) else reference
        for reference in references
        if upload.others or not _is_url(reference)
    }
    # Where the table has both a/1.jpg and b/1.jpg, a lone 1.jpg could be either.
    namesakes = Counter(map(file_name, set(paths.values())))
    return {
        reference: member
        for reference, path in paths.items()
        if (member := upload.find(path, in_any_folder=namesakes[file_name(path)] == 1))
    }


def _store_members(members: dict[str, Member], photos: Photos, progress: Listener) -> None:
    # Threads are enough: Pillow and hashlib let go of the interpreter's lock while they work.
    with _pool(CORES) as pool:
        jobs = {
            pool.submit(_attempt, _store_member, member): name for name, member in members.items()
        }
        for done, job in enumerate(as_completed(jobs), 1):
            photos.record(jobs[job], *job.result())
            progress("Preparing photos", done, len(jobs))


def _store_member(member: Member) -> str:
    try:
        with member.open() as file:
            content = file.read(MAX_PHOTO_BYTES + 1)
    except READ_ERRORS as error:
        raise BadPhoto("The file is damaged or cannot be read.") from error
    return store_photo(io.BytesIO(content))


def _download(urls: list[str], photos: Photos, progress: Listener) -> None:
    decoding = threading.Semaphore(CORES)  # A decoded photo can take hundreds of megabytes.
    downloader = Downloader(
        allow_private=settings.STYLIST_ALLOW_PRIVATE_DOWNLOADS,
        max_bytes=MAX_PHOTO_BYTES,
        max_seconds=60,
    )

    def fetch(url: str) -> str:
        file = io.BytesIO()
        downloader.download(url, file)
        with decoding:
            return store_photo(file)

    with downloader, _pool(max(PARALLEL_DOWNLOADS, CORES)) as pool:
        jobs = {pool.submit(_attempt, fetch, url): url for url in urls if url not in photos.digests}
        for done, job in enumerate(as_completed(jobs), 1):
            photos.record(jobs[job], *job.result())
            if digest := photos.digests.get(jobs[job]):
                # At once, so that an import that is killed resumes with the next photo.
                row = (_url_digest(jobs[job]), digest)
                insert_rows(
                    DownloadedPhoto,
                    ["url_digest", "digest"],
                    [row],
                    unique=["url_digest"],
                    update=["digest"],
                )
            progress("Downloading photos", done, len(jobs))


def _downloaded_before(urls: list[str], *, check: bool) -> dict[str, str]:
    found: dict[str, str] = {}
    for chunk in in_chunks(urls):
        by_digest = {_url_digest(url): url for url in chunk}
        rows = DownloadedPhoto.objects.filter(pk__in=by_digest).values_list("pk", "digest")
        found |= {by_digest[url_digest]: digest for url_digest, digest in rows}
    return {url: digest for url, digest in found.items() if not check or is_stored(digest)}


def _url_digest(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()


def _attempt(store: Callable[[T], str], source: T) -> tuple[str, str]:
    """A digest or a failure's words. An exception that was kept would keep its photo in memory."""
    try:
        return store(source), ""
    except (BadPhoto, DownloadFailed) as error:
        return "", str(error)


@contextmanager
def _pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """A pool that drops its waiting work when the import is stopped."""
    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
