from datetime import timedelta

import numpy as np
import pytest
import time_machine
from django.core.files.storage import default_storage
from django.utils import timezone
from PIL import Image

from catalog.corrections import correct_garment
from catalog.photos import read_photo, store_photo
from catalog.photos.storage import storage_name
from catalog.vision import indexer, tasks
from catalog.vision.encoder import encode_images
from catalog.vision.indexer import current_indexing, index_catalogue, index_for_a_while
from catalog.vision.models import PhotoVector
from catalog.vision.tagging.current import current_tagger
from catalog.vision.vectors import current_vectors
from tests.catalog.vision.tiny_model import write_tiny_model
from tests.factories import make_garment
from tests.vision import jpeg, plant_vectors

pytestmark = pytest.mark.django_db


def swatch(colour):
    return store_photo(jpeg(Image.new("RGB", (30, 40), colour)))


@pytest.fixture
def encoded(monkeypatch):
    """Every image that indexing gives to the encoder."""
    images = []
    monkeypatch.setattr(
        indexer, "encode_images", lambda new: images.extend(new) or encode_images(new)
    )
    return images


def test_each_garment_gets_its_covers_vector(tiny_model):
    make_garment()
    make_garment(photos=[cover := swatch("red"), swatch("blue")])
    index_catalogue()
    vectors = current_vectors()
    assert vectors.known.tolist() == [False, True]
    assert not vectors.matrix[0].any()
    assert vectors.matrix[1] == pytest.approx(
        encode_images([read_photo(cover, "large")])[0], abs=1e-3
    )


def test_each_photo_is_encoded_once(tiny_model, encoded):
    make_garment(photos=[swatch("red"), swatch("blue")])
    index_catalogue()
    make_garment(photos=[swatch("blue"), swatch("green")])
    index_catalogue()
    assert len(encoded) == 3


def test_a_change_of_model_encodes_again(tiny_model, settings, tmp_path):
    make_garment(photos=[swatch("red")])
    index_catalogue()
    before = current_vectors().matrix[0]
    settings.STYLIST_VISION_MODEL = str(write_tiny_model(tmp_path / "other", seed=1))
    index_catalogue()
    assert current_vectors().matrix[0] @ before < 0.9
    assert PhotoVector.objects.count() == 1


def test_a_worker_takes_turns_and_does_covers_first(tiny_model, encoded, monkeypatch):
    monkeypatch.setattr(indexer, "PHOTOS_A_SAVE", 2)
    make_garment(photos=[swatch("red"), swatch("pink")])
    make_garment(photos=[swatch("blue"), swatch("navy"), swatch("cyan")])
    assert index_for_a_while(seconds=0)
    assert len(encoded) == 4 and current_vectors().known.all() and current_tagger()
    assert not index_for_a_while(seconds=0)
    assert len(encoded) == 5


def test_a_dead_workers_job_is_taken_up_when_its_lease_ends(tiny_model):
    make_garment(photos=[swatch("red")])
    assert current_indexing().claim()
    tasks.sweep()
    assert not PhotoVector.objects.exists()
    with time_machine.travel(timezone.now() + timedelta(minutes=5)):
        tasks.sweep()
    assert PhotoVector.objects.exists()


def test_a_failure_is_shown_and_retried_later(tiny_model):
    make_garment(photos=[swatch("red")])
    (tiny_model / "config.json").unlink()
    index_catalogue()
    assert "could not be set up" in current_indexing().error
    write_tiny_model(tiny_model)
    tasks.sweep()
    assert not PhotoVector.objects.exists()
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        tasks.sweep()
    assert PhotoVector.objects.exists() and not current_indexing().error


def test_a_lost_photo_does_not_stop_the_others(tiny_model):
    make_garment(photos=[lost := swatch("teal")])
    make_garment(photos=[swatch("red")])
    default_storage.delete(storage_name(lost, "large"))
    index_catalogue()
    assert current_vectors().known.tolist() == [False, True]


def test_an_idle_sweep_does_not_read_the_catalogue(tiny_model, django_assert_max_num_queries):
    make_garment(photos=[swatch("red")])
    index_catalogue()
    tasks.sweep()
    with django_assert_max_num_queries(4):
        tasks.sweep()


def test_off_means_off(tiny_model, settings):
    settings.STYLIST_VISION = False
    make_garment(photos=[swatch("red")])
    index_catalogue()
    tasks.sweep()
    assert not PhotoVector.objects.exists() and not settings.STYLIST_MODEL_DIR.exists()


def test_a_new_price_or_cover_reuses_the_shared_matrix(no_model, settings):
    one, other = make_garment(), make_garment()
    plant_vectors([one, other], np.eye(2))
    current_vectors()
    [file] = (settings.DATA_DIR / "cache").glob("vectors-*")
    written = file.stat().st_mtime_ns
    correct_garment(garment=one, values={"price": 5})
    assert current_vectors().matrix.tolist() == [[1, 0], [0, 1]]
    correct_garment(garment=one, values={"photos": other.photos})
    assert current_vectors().matrix.tolist() == [[0, 1], [0, 1]]
    assert file.stat().st_mtime_ns == written
