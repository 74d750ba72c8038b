"""Covers for invented garments: the vectors of a few drawings, with noise added."""

from collections.abc import Sequence

import numpy as np

from stylist.demo.collection import sample_pictures

DRAWINGS = 12


def plant_photos(garment_ids: Sequence[int]) -> None:
    from catalog.models import Garment
    from catalog.vision.colours import colour_shares
    from catalog.vision.encoder import encode_images
    from catalog.vision.models import VECTORS
    from catalog.vision.vectors import save_vectors
    from core.bulk import in_chunks, update_rows
    from core.versions import bump

    pictures, rng = sample_pictures(DRAWINGS), np.random.default_rng(len(garment_ids))
    looks, colours = encode_images(pictures), np.array(list(map(colour_shares, pictures)))
    for ids in in_chunks(garment_ids, 5000):
        like = rng.integers(DRAWINGS, size=len(ids))
        vectors = looks[like] + rng.normal(0, 0.02, (len(ids), looks.shape[1]))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        digests = [f"{pk:032x}" for pk in ids]
        save_vectors(digests=digests, vectors=vectors, colours=colours[like])
        update_rows(Garment, ["photos"], (([d], pk) for d, pk in zip(digests, ids, strict=True)))
    bump(VECTORS)
