"""Keeps the catalogue seen: fetches the model, encodes new photos and fills blank attributes."""

import itertools
import logging
import math
import time
from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from django.conf import settings
from django.db.models import Max
from django.utils import timezone
from PIL import Image, UnidentifiedImageError

from catalog.bulk import in_chunks
from catalog.models import Batch, Garment
from catalog.photos import read_photo
from catalog.versions import CATALOG, VOCABULARY, bump, stamps
from catalog.vision.colours import colour_shares
from catalog.vision.encoder import encode_images, is_available, on_all_cores, why_unavailable
from catalog.vision.model_files import ModelUnavailable, model_files, prepare_model
from catalog.vision.models import VECTORS, Indexing, PhotoVector
from catalog.vision.progress import Progress, progress_bar
from catalog.vision.tagging.current import current_tagger
from catalog.vision.tagging.filling import fill_attributes
from catalog.vision.tagging.tagger import Tagger
from catalog.vision.vectors import current_vectors, save_vectors, stored_vectors

logger = logging.getLogger(__name__)

PHOTOS_A_SAVE = 32
FIRST_RETRY = timedelta(minutes=1)
LAST_RETRY = timedelta(hours=1)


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
    job = current_indexing()
    if _is_done(job):
        return
    with progress_bar() as progress:
        while not job.claim():
            progress("Waiting for the worker", 0, 0)
            time.sleep(0.5)
        _run(job, progress, deadline=math.inf)


def index_for_a_while(*, seconds: float) -> bool:
    """A worker's turn at the job, which leaves its queue free in between. True if more remains."""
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
    return job.finished_state == _catalogue_state() and model_files().are_ready()


def _run(job: Indexing, listener: Progress | None, *, deadline: float) -> bool:
    def progress(step: str, done: int, total: int) -> None:
        if (step, done) != (job.step, job.done) or not total:
            job.renew(step=step, done=done, total=total)
        if listener:
            listener(step, done, total)

    state = _catalogue_state()
    try:
        prepare_model(progress=progress)
        more_remains = _encode_new_photos(progress, deadline)
        if not more_remains:
            _tag(progress)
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
    outcome = {} if more_remains else {"step": "", "finished_state": state}
    job.release(error="", failures=0, retry_at=None, **outcome)
    return more_remains


def _tag(progress: Progress) -> None:
    from catalog.vision.tagging.training import refit_tagger  # Only this needs scikit-learn.

    refit_tagger(progress=progress)
    if tagger := current_tagger():
        fill_attributes(tagger=tagger, progress=progress)


def _retry_later(job: Indexing, error: Exception) -> None:
    wait = min(FIRST_RETRY * 2 ** min(job.failures, 10), LAST_RETRY)
    job.release(
        step="", error=str(error), failures=job.failures + 1, retry_at=timezone.now() + wait
    )


def _catalogue_state() -> str:
    """Changes whenever there may be new work. A batch's drafts arrive without a new version."""
    staged = Batch.objects.filter(state=Batch.State.REVIEW).order_by("pk")
    return repr(
        (
            model_files().key,
            stamps(CATALOG, VOCABULARY),
            Garment.objects.aggregate(Max("pk")),
            list(staged.values_list("pk", flat=True)),
        )
    )


def _encode_new_photos(progress: Progress, deadline: float) -> bool:
    """Covers first, and new garments before old. True if the deadline cut it short."""
    albums = list(Garment.objects.order_by("-pk").values_list("photos", flat=True))
    photos = dict.fromkeys([*(album[0] for album in albums if album), *itertools.chain(*albums)])
    encoded = set(stored_vectors().values_list("digest", flat=True))
    waiting = [digest for digest in photos if digest not in encoded]
    done, saved = len(photos) - len(waiting), 0
    try:
        for digests in in_chunks(waiting, PHOTOS_A_SAVE):
            if saved and time.monotonic() > deadline:
                return True
            progress("Looking at photos", done, len(photos))
            saved += _encode(digests)
            done += len(digests)
    finally:
        if saved:
            bump(VECTORS)
            current_vectors()  # so that no shopper's request has to write the shared matrix
    PhotoVector.objects.exclude(model=model_files().key).delete()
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
