"""The background job that fetches the model, encodes new photos and fills blank attributes."""

import itertools
import logging
import math
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from django.conf import settings
from django.utils import timezone
from PIL import Image, UnidentifiedImageError

from catalog.garment_table import loaded_ids, read_garments
from catalog.models import DETAILS, PHOTOS, VOCABULARY, Garment
from catalog.photos import read_photo
from catalog.vision.colours import colour_shares
from catalog.vision.encoder import encode_images, is_available, on_all_cores, why_unavailable
from catalog.vision.model_files import ModelUnavailable, model_files, prepare_model
from catalog.vision.models import VECTORS, Indexing, PhotoVector
from catalog.vision.tagging.blank_attributes import fill_attributes
from catalog.vision.tagging.current import METHOD, current_tagger
from catalog.vision.tagging.refit import refit_tagger
from catalog.vision.tagging.tagger import Tagger
from catalog.vision.vectors import current_vectors, save_vectors, stored_vectors
from core.bulk import in_chunks
from core.jobs import LeaseLost
from core.progress import Listener, Progress, progress_bar
from core.retries import wait_after
from core.versions import bump, stamps

logger = logging.getLogger(__name__)

PHOTOS_A_SAVE = 32
FIRST_RETRY_SECONDS = 60


def index_catalogue() -> None:
    """Do all the waiting work before returning. If the model cannot be had, log why and return."""
    if settings.STYLIST_VISION and Garment.objects.exclude(photos=[]).exists():
        _catch_up()


def ready_tagger() -> Tagger:
    """The tagger, brought up to date first. Raises ModelUnavailable."""
    if settings.STYLIST_VISION:
        _catch_up()
    if is_available() and (tagger := current_tagger()):
        return tagger
    raise ModelUnavailable(
        (settings.STYLIST_VISION and current_indexing().error) or why_unavailable()
    )


def _catch_up() -> None:
    with progress_bar() as progress:
        while not _is_done(job := current_indexing()):
            if job.claim():
                with suppress(LeaseLost):
                    _run(job, progress, deadline=math.inf)
                    return
            progress("Waiting for the worker", 0, 0)
            time.sleep(0.5)


def index_for_a_while(*, seconds: float) -> bool:
    """Work for a limited time, so that other tasks get the queue too. True if more remains."""
    if not settings.STYLIST_VISION:
        return False
    job = current_indexing()
    if _is_done(job) or (job.retry_at and job.retry_at > timezone.now()):
        return False
    return job.claim() and _run(job, None, deadline=time.monotonic() + seconds)


def current_indexing() -> Indexing:
    return Indexing.objects.get_or_create(pk=1)[0]


def retry_now() -> None:
    Indexing.objects.update(retry_at=None)


def _is_done(job: Indexing) -> bool:
    is_idle = not (job.step or job.error)
    return is_idle and job.tagged_state == _catalogue_state() and model_files().are_ready()


def _run(job: Indexing, listener: Listener | None, *, deadline: float) -> bool:
    progress = Progress(job, listener)
    try:
        prepare_model(progress=progress)
        more_remains = _work(job, progress, deadline)
    except ModelUnavailable as error:
        logger.warning("%s", error)
        _retry_later(job, error)
        return False
    except Exception as error:
        _retry_later(job, error)
        raise
    except KeyboardInterrupt:
        job.release()
        raise
    job.release(step=job.step if more_remains else "", error="", failures=0, retry_at=None)
    return more_remains


def _work(job: Indexing, progress: Listener, deadline: float) -> bool:
    """Covers, then attributes, then the other photos, which only photo search needs."""
    state = _catalogue_state()
    albums = _albums()
    if job.tagged_state != state:
        covers = {album[0]: None for album in albums if album}
        if _encode_new(covers, partial(progress, "Looking at cover photos"), deadline):
            return True
        PhotoVector.objects.exclude(model=model_files().key).delete()
        refit_tagger(progress=progress)
        if tagger := current_tagger():
            fill_attributes(tagger=tagger, progress=progress)
        job.renew(tagged_state=state)
    photos = dict.fromkeys(itertools.chain(*albums))
    return _encode_new(photos, partial(progress, "Looking at the other photos"), deadline)


def _albums() -> list[list[str]]:
    """The newest garment's photos first. Those of long-retired garments are not looked at."""
    rows = sorted(itertools.chain(*read_garments(loaded_ids(), ["photos"])), reverse=True)
    return [photos for _, photos in rows]


def _retry_later(job: Indexing, error: Exception) -> None:
    wait = wait_after(job.failures + 1, first_seconds=FIRST_RETRY_SECONDS)
    job.release(
        step="", error=str(error), failures=job.failures + 1, retry_at=timezone.now() + wait
    )


def _catalogue_state() -> str:
    """Changes whenever there may be new work, and so not with prices or stock."""
    return repr((model_files().key, METHOD, stamps(PHOTOS, DETAILS, VOCABULARY)))


def _encode_new(
    photos: Collection[str], report: Callable[[int, int], None], deadline: float
) -> bool:
    """True if the deadline cut it short."""
    stored = stored_vectors().values_list("digest", flat=True)
    encoded = {
        d for chunk in in_chunks(list(photos), 2000) for d in stored.filter(digest__in=chunk)
    }
    waiting = [digest for digest in photos if digest not in encoded]
    done, saved = len(photos) - len(waiting), 0
    try:
        for digests in in_chunks(waiting, PHOTOS_A_SAVE):
            if saved and time.monotonic() > deadline:
                return True
            report(done, len(photos))
            saved += _encode(digests)
            done += len(digests)
    finally:
        if saved:
            bump(VECTORS)
            current_vectors()  # so that no shopper's request has to write the shared matrix
    return False


def _encode(digests: Sequence[str]) -> int:
    read = zip(digests, on_all_cores(_read, digests), strict=True)
    images = {digest: image for digest, image in read if image}
    save_vectors(
        digests=list(images),
        vectors=encode_images(list(images.values())),
        colours=np.array([colour_shares(image) for image in images.values()]),
    )
    return len(images)


def _read(digest: str) -> Image.Image | None:
    try:
        return read_photo(digest, "large")
    except (FileNotFoundError, UnidentifiedImageError):
        logger.warning("The photo %s is missing from storage or damaged.", digest)
        return None
