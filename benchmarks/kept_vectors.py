"""Keeps the encoder's own vectors between benchmark runs, since encoding is most of their time.

In a benchmark's own process, call `keep_vectors(folder)` once Django is set up. For a command, run
`python -m benchmarks.kept_vectors FOLDER import_catalog ...` in place of `python manage.py ...`.
"""

import hashlib
import os
import sys
from pathlib import Path

import django
import numpy as np
from django.core.management import execute_from_command_line
from PIL import Image


def keep_vectors(folder: Path) -> None:
    """From now on, a photo whose very pixels this model has seen before is not encoded again."""
    from catalog.vision.encoder import write_whole
    from catalog.vision.model_files import RECIPE, model_files
    from catalog.vision.network.towers import ImageTower

    encode = ImageTower.encode
    kept = folder / f"{model_files().key}-{RECIPE}"

    def encode_once(tower: ImageTower, image: Image.Image) -> np.ndarray:
        path = kept / hashlib.sha256(repr(image.size).encode() + image.tobytes()).hexdigest()[:32]
        if not path.exists():
            write_whole(path, encode(tower, image))
        return np.load(path)

    ImageTower.encode = encode_once  # type: ignore[assignment]


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stylist.settings")
    django.setup()
    keep_vectors(Path(sys.argv[1]))
    execute_from_command_line(["manage.py", *sys.argv[2:]])
