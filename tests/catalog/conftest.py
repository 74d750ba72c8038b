import pytest

from tests.catalog.vision.tiny_model import write_tiny_model
from tests.vision import no_model, real_model  # noqa: F401


@pytest.fixture
def tiny_model(no_model, settings, tmp_path):  # noqa: F811
    """Vision is on, with a folder of random weights that has not been built yet."""
    settings.STYLIST_VISION_MODEL = str(folder := write_tiny_model(tmp_path / "tiny"))
    return folder
