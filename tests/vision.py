"""Fixtures for tests that turn vision on. Import those that you use into the test module."""

import io
import os
import secrets
from functools import cache

import numpy as np
import pytest
from PIL import Image

from catalog.photos import store_photo
from catalog.vision.colours import colour_shares
from catalog.vision.model_files import model_files
from catalog.vision.models import VECTORS
from catalog.vision.vectors import save_vectors
from core.versions import bump
from stylist.demo.drawing import draw
from stylist.demo.drawing.design import Design
from tests.factories import make_garment


@pytest.fixture
def real_model(settings):
    """Vision is on, with the real encoder."""
    if not model_files().are_ready():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The model is not cached. Run `python manage.py download_model`.")
    settings.STYLIST_VISION = True


@pytest.fixture
def no_model(settings, tmp_path):
    """Vision is on and planted vectors count, but the encoder has not been downloaded."""
    settings.STYLIST_VISION = True
    settings.STYLIST_MODEL_DIR = tmp_path / "models"


def plant_vectors(garments, vectors):
    """Give each garment a cover with this vector, of any width, scaled to unit length."""
    vectors = np.asarray(vectors, float)
    for garment in garments:
        garment.photos = garment.photos or [secrets.token_hex(16)]
        garment.save(update_fields=["photos"])
    save_vectors(
        digests=[garment.cover for garment in garments],
        vectors=vectors / np.linalg.norm(vectors, axis=1, keepdims=True),
        colours=np.tile(colour_shares(Image.new("RGB", (8, 8))), (len(garments), 1)),
    )
    bump(VECTORS)


DESIGNS = {
    "red dress": Design("Wrap", "Red", sleeve="Short", length="Midi"),
    "green dress": Design("Wrap", "Forest", sleeve="Short", length="Midi"),
    "blue jeans": Design("Jeans", "Indigo", fit="Slim", material="Denim"),
    "black boots": Design("Boots", "Black", material="Leather"),
    "striped tee": Design("T-shirt", "Navy", fit="Regular", sleeve="Short", keywords=("Stripe",)),
    "tan bag": Design("Tote", "Tan", material="Leather"),
}


@cache
def picture(name):
    """One of DESIGNS, drawn."""
    return draw(DESIGNS[name])


def side_by_side(*names):
    sheet = Image.new("RGB", (720 * len(names), 960), "white")
    for place, name in enumerate(names):
        sheet.paste(picture(name), (720 * place, 0))
    return sheet


def jpeg(image):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90)
    file.seek(0)
    file.name = "photo.jpg"
    return file


def make_pictured_garment(image, **fields):
    """A garment whose cover is stored and waits for `index_catalogue`."""
    return make_garment(photos=[store_photo(jpeg(image))], **fields)


def make_undescribed_garments():
    """Each of DESIGNS as a garment that has a photo and nothing else to describe it."""
    return {name: make_pictured_garment(picture(name), item="", gender="") for name in DESIGNS}
