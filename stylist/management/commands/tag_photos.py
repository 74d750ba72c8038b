import json
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from django.core.management.base import CommandError
from PIL import Image
from tqdm import tqdm

from catalog.labels.photo_labels import label_photos
from catalog.photos import BadPhoto, open_photo
from catalog.vision.encoder import encode_images
from catalog.vision.indexer import ready_tagger
from catalog.vision.model_files import ModelUnavailable
from catalog.vision.tagging.tagger import Tagger
from core.bulk import in_chunks
from stylist.management.base import ShopCommand

PHOTOS_AT_ONCE = 32


class Command(ShopCommand):
    help = "Print a JSON line for each photo, with the best guess at its attributes and labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("photos", nargs="+", metavar="PHOTO")

    def handle(self, *args: Any, photos: list[str], **options: Any) -> None:
        try:
            tagger = ready_tagger()
        except ModelUnavailable as error:
            raise CommandError(error) from error
        failures = 0
        with tqdm(total=len(photos), unit="photo", disable=None) as bar:
            for files in in_chunks(photos, PHOTOS_AT_ONCE):
                for line in _describe(files, tagger):
                    self.stdout.write(json.dumps(line))
                    if "error" in line:
                        self.say(f"{line['file']}: {line['error']}")
                        failures += 1
                bar.update(len(files))
        if failures:
            raise CommandError(f"{failures} of {len(photos)} photos could not be read.")


def _describe(files: Sequence[str], tagger: Tagger) -> list[dict[str, Any]]:
    images: dict[str, Image.Image] = {}
    found: dict[str, dict[str, Any]] = {}
    for file in files:
        try:
            images[file] = open_photo(file)
        except BadPhoto as error:
            found[file] = {"attributes": {}, "labels": {}, "error": str(error)}
    if images:
        vectors = encode_images(list(images.values()))
        for file, tags, labels in zip(
            images, tagger.tag(vectors), label_photos(vectors), strict=True
        ):
            attributes = {
                name: {"value": tag.value, "confidence": round(tag.confidence, 3)}
                for name, tag in tags.items()
            }
            found[file] = {"attributes": attributes, "labels": labels}
    return [{"file": file, **found[file]} for file in files]
