"""The catalogue's photo vectors: rows in the database, and one matrix that processes share."""

import contextlib
import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.db.models.fields.json import KT

from catalog.models import CATALOG, PHOTOS, Garment
from catalog.snapshot import Snapshot, current_snapshot
from catalog.vision.encoder import write_whole
from catalog.vision.model_files import model_files
from catalog.vision.models import VECTORS, PhotoVector
from core.arrays import Floats, Mask
from core.bulk import insert_rows
from core.versions import cached_on, stamps

COVER = KT("photos__0")  # a garment's cover, in a query


@dataclass(frozen=True, eq=False)
class Vectors:
    """A unit vector for the cover of each row of `snapshot`, and zeros where there is none."""

    snapshot: Snapshot
    matrix: Floats  # read-only; it has no columns until some photo is encoded
    known: Mask


def current_vectors() -> Vectors:
    if settings.STYLIST_VISION:
        return _load_vectors()
    snapshot = current_snapshot()
    return Vectors(
        snapshot, np.zeros((len(snapshot), 0), np.float32), np.zeros(len(snapshot), bool)
    )


def stored_vectors() -> QuerySet[PhotoVector]:
    return PhotoVector.objects.filter(model=model_files().key)


def vectors_of(digests: Collection[str]) -> dict[str, Floats]:
    """The vectors of those of these photos that have been encoded."""
    blobs = dict(stored_vectors().filter(digest__in=digests).values_list("digest", "vector"))
    return dict(zip(blobs, unpack(blobs.values()), strict=True))


def save_vectors(*, digests: Sequence[str], vectors: np.ndarray, colours: np.ndarray) -> None:
    """They reach `current_vectors` once VECTORS is bumped."""
    model = model_files().key
    rows = (
        (model, digest, vector.astype(np.float16).tobytes(), palette.astype(np.float16).tobytes())
        for digest, vector, palette in zip(digests, vectors, colours, strict=True)
    )
    insert_rows(
        PhotoVector, ["model", "digest", "vector", "colours"], rows, unique=["model", "digest"]
    )


def unpack(blobs: Iterable[bytes | memoryview]) -> Floats:
    """Stored vectors as rows."""
    return np.array([np.frombuffer(blob, np.float16) for blob in blobs], np.float32)


@cached_on(CATALOG, VECTORS)
def _load_vectors() -> Vectors:
    snapshot = current_snapshot()
    version = (model_files().key, stamps(PHOTOS, VECTORS))
    return Vectors(snapshot, *_shared_matrix(snapshot.ids.tobytes(), version))


@lru_cache(maxsize=1)
def _shared_matrix(garment_ids: bytes, version: object) -> tuple[Floats, Mask]:
    """Map the matrix from a file named after its contents. A change of price keeps this result."""
    cover_of = dict(Garment.objects.values_list("pk", COVER))
    covers = [cover_of.get(pk) for pk in np.frombuffer(garment_ids, np.int64).tolist()]
    contents = repr((model_files().key, stamps(VECTORS), covers))
    path = settings.DATA_DIR / "cache" / f"vectors-{hashlib.sha256(contents.encode()).hexdigest()}"
    try:
        matrix = np.load(path, mmap_mode="r")
    except FileNotFoundError:
        matrix = _read_matrix(covers)
        for stale in path.parent.glob("vectors-*"):
            stale.unlink(missing_ok=True)
        write_whole(path, matrix)
        with contextlib.suppress(FileNotFoundError):  # A process with a newer catalogue came by.
            matrix = np.load(path, mmap_mode="r")
    return np.asarray(matrix), matrix[:, :16].any(axis=1)


def _read_matrix(covers: list[str | None]) -> Floats:
    wanted = set(covers)
    rows = stored_vectors().values_list("digest", "vector").iterator(5000)
    blobs = {digest: blob for digest, blob in rows if digest in wanted}
    blank = bytes(len(next(iter(blobs.values()), b"")))
    joined = b"".join(blobs.get(cover, blank) for cover in covers)  # type: ignore[arg-type]
    return (
        np.frombuffer(joined, np.float16).reshape(len(covers), len(blank) // 2).astype(np.float32)
    )
