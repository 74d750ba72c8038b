"""How often a shopper's own photo is taken for a garment: when it shows one, and when it does not.

    python -m benchmarks.own_photos DATA_FOLDER OTHER_PICTURES

The garments are the test rows of the home photos. OTHER_PICTURES is a folder of anything else.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from django.core.exceptions import ValidationError
from PIL import Image

from benchmarks import synthetic
from benchmarks.kept_vectors import keep_vectors
from benchmarks.measuring import print_table
from benchmarks.photo_shop import photo_arguments, read_set

SHADES = ("white", "black", "grey", "red", "navy", "beige", "pink", "green", "yellow", "brown")


def blank_pictures() -> Iterator[Image.Image]:
    """Plain, and with the grain of a camera whose lens was covered."""
    rng = np.random.default_rng(0)
    for shade in SHADES:
        yield (plain := Image.new("RGB", (600, 800), shade))
        grainy = np.asarray(plain) + rng.normal(0, 12, (800, 600, 3))
        yield Image.fromarray(grainy.clip(0, 255).astype(np.uint8))


def judge(name: str, pictures: Iterable[Image.Image]) -> dict[str, object]:
    from stylist.storefront.own_photos.collection import recognise_garment

    accepted = refused = 0
    for picture in pictures:
        try:
            recognise_garment(picture)
            accepted += 1
        except ValidationError:
            refused += 1
    return {"Pictures": name, "Accepted": accepted, "Refused": refused}


def main() -> None:
    parser = photo_arguments(__doc__)
    parser.add_argument("others", type=Path, help="a folder of pictures that show no garment")
    options = parser.parse_args()
    with synthetic.throwaway_shop():
        from catalog.photos import open_photo
        from catalog.vision.indexer import ready_tagger

        if options.keep_vectors:
            keep_vectors(options.keep_vectors)
        ready_tagger()
        homes = read_set(options.data, "phone").query("split == 'test'")["image"]
        pictures = {
            "Garments at home": map(open_photo, homes),
            "Other things": map(open_photo, sorted(options.others.iterdir())),
            "Blank": blank_pictures(),
        }
        print_table([judge(*group) for group in pictures.items()])


if __name__ == "__main__":
    main()
