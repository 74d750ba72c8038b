"""A trained model and the catalogue that it placed, as one NumPy archive."""

import io
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from core.arrays import Indices
from recommender.outfits.matching.codes import BITS, Hashing
from recommender.outfits.matching.compatibility import Model, Placed
from recommender.outfits.matching.garment_features import FeatureMaker, Garments
from recommender.outfits.matching.pairing import Pairing

_PARTS = {"features": FeatureMaker, "pairing": Pairing, "hashing": Hashing}


@dataclass(frozen=True, eq=False)
class Trained:
    """Placing a large catalogue takes seconds, so it is done once, with the training."""

    model: Model
    ids: Indices
    slots: Indices
    placed: Placed

    def place(self, garments: Garments, ids: Indices) -> Placed:
        """Only garments that are new, or have changed slot, are worked out afresh."""
        _, now, then = np.intersect1d(ids, self.ids, return_indices=True)
        unmoved = garments.traits.slots[now] == self.slots[then]
        now, then = now[unmoved], then[unmoved]
        fresh = np.setdiff1d(np.arange(len(ids)), now)
        vectors = np.empty((len(ids), self.model.width), np.float32)
        codes = np.empty((len(ids), BITS // 8), np.uint8)
        vectors[now], codes[now] = self.placed.vectors[then], self.placed.codes[then]
        vectors[fresh], codes[fresh] = self.model.place(garments[fresh], ids[fresh])
        return Placed(vectors, codes)

    def pack(self) -> bytes:
        arrays: dict[str, Any] = {
            f"{name}.{field}": array
            for name in _PARTS
            if (part := getattr(self.model, name))
            for field, array in vars(part).items()
        }
        vectors, codes = self.placed.vectors.astype(np.float16), self.placed.codes
        archive = io.BytesIO()
        np.savez(archive, ids=self.ids, slots=self.slots, vectors=vectors, codes=codes, **arrays)
        return archive.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        arrays = np.load(io.BytesIO(packed))
        parts: dict[str, Any] = {}
        for name, kind in _PARTS.items():
            keys = [f"{name}.{field.name}" for field in fields(kind)]
            parts[name] = kind(*(arrays[key] for key in keys)) if keys[0] in arrays else None
        placed = Placed(arrays["vectors"], arrays["codes"])
        return cls(Model(**parts), arrays["ids"], arrays["slots"], placed)
