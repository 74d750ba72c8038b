"""The catalogue's photo vectors: rows in the database, and one matrix that processes share."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Length

from catalog.garment_table import GarmentTable
from catalog.models import CATALOG, PHOTOS
from catalog.snapshot import Snapshot, current_snapshot
from catalog.vision.matrix_file import DIGEST, MatrixFile
from catalog.vision.model_files import model_files
from catalog.vision.models import VECTORS, PhotoVector
from core.arrays import Floats, Mask
from core.bulk import in_chunks, insert_rows
from core.memory import remember_last
from core.versions import bump, cached_on, stamps

# A photo's vector never changes, but when they are all made anew, this version does.
_GENERATION = "generation of vectors"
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
    return Vectors(snapshot, *_no_vectors(len(snapshot)))


@remember_last
def _no_vectors(rows: int) -> tuple[Floats, Mask]:
    return np.zeros((rows, 0), np.float32), np.zeros(rows, bool)


def stored_vectors() -> QuerySet[PhotoVector]:
    return PhotoVector.objects.filter(model=model_files().key)


def vectors_of(digests: Collection[str]) -> dict[str, Floats]:
    """The vectors of those of these photos that have been encoded."""
    rows, chunks = stored_vectors().values_list("digest", "vector"), in_chunks(list(digests), 2000)
    blobs = dict(row for chunk in chunks for row in rows.filter(digest__in=chunk))
    return dict(zip(blobs, unpack(blobs.values()), strict=True))


def save_vectors(*, digests: Sequence[str], vectors: np.ndarray, colours: np.ndarray) -> None:
    """They reach `current_vectors` once VECTORS is bumped."""
    model = model_files().key
    if not stored_vectors().exists():
        bump(_GENERATION)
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
    covers, versions = _covers.entries(snapshot.ids), stamps(_GENERATION, VECTORS)
    return Vectors(snapshot, *_shared_matrix(covers, model_files().key, *versions))


_covers = GarmentTable(
    versions=[PHOTOS], fields=[COVER], convert=lambda cover: cover or "", dtype=DIGEST, blank=""
)


@remember_last
def _shared_matrix(
    covers: np.ndarray, model: str, generation: object, version: object
) -> tuple[Floats, Mask]:
    size = stored_vectors().values_list(Length("vector"), flat=True)[:1]
    file = MatrixFile(
        settings.DATA_DIR / "cache",
        label=f"{model} {generation}",
        width=sum(size) // np.float16().itemsize,
        read=vectors_of,
    )
    return file.matrix_of(covers)
