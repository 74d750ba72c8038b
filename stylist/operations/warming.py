"""Load what shoppers' pages need before a shopper asks for it."""

import logging
import threading
import time

from django.db import close_old_connections

from catalog.garment_table import loaded_ids
from catalog.handles import ids_with_handle
from catalog.labels.catalogue_features import forget_features
from catalog.labels.shown import current_labels
from catalog.models import PHOTOS
from catalog.photo_signs import current_photo_signs
from catalog.vision.encoder import encode_texts, is_available
from catalog.vision.models import VECTORS
from catalog.word_index import current_word_index
from core.memory import give_back_free_memory, remember_last
from core.versions import stamps
from recommender.engine import current_engine
from recommender.outfits.stored_wardrobe import current_wardrobe
from recommender.visitors import Visitor

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 2
SECONDS_AFTER_FAILURE = 60


def keep_warm() -> threading.Event:
    """Follow every change from a thread. The event is set once it has first caught up."""
    caught_up = threading.Event()

    def follow() -> None:
        while True:
            pause = SECONDS_BETWEEN_LOOKS
            try:
                close_old_connections()
                warm()
            except Exception as error:  # A page that meets the same fault reports it in full.
                logger.warning("Could not load the catalogue ahead of time: %r", error)
                pause = SECONDS_AFTER_FAILURE
            give_back_free_memory()
            caught_up.set()
            time.sleep(pause)

    threading.Thread(target=follow, daemon=True).start()
    return caught_up


def warm() -> None:
    """It costs a few small queries when nothing has changed."""
    _forget_label_features(stamps(PHOTOS, VECTORS), loaded_ids())
    _try_suggesting(current_engine().fitted)
    current_labels()
    current_word_index()
    current_photo_signs()
    ids_with_handle("")
    current_wardrobe()
    _try_encoding(is_available())


@remember_last
def _forget_label_features(versions: object, ids: object) -> None:
    """Only staff's pages use them, and stale ones would keep an old matrix of vectors mapped."""
    forget_features()


@remember_last
def _try_suggesting(fitted: object) -> None:
    """Much of a fitted catalogue is worked out only when it is first used."""
    Visitor(gender="", age=30).taste().suggest(1)


@remember_last
def _try_encoding(is_possible: bool) -> None:
    """The image tower opens quickly, and is left until someone sends a photo."""
    if is_possible:
        encode_texts(["a coat"])
