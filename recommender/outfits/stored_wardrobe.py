"""The wardrobe that a worker made: a row in the database, and a file that every process maps."""

import hashlib
import io
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from filelock import FileLock

from catalog.vision.encoder import write_whole
from core.versions import Stamp, bump, cached_on, rows_altered, stamps
from recommender.outfits.described_garments import DESCRIPTIONS, EDITS, describe_garments, unretired
from recommender.outfits.dressing.aspects import Aspect
from recommender.outfits.dressing.kinds import KINDS
from recommender.outfits.dressing.occasions import PICTURED_SETTINGS
from recommender.outfits.dressing.outfit_index import OutfitIndex
from recommender.outfits.dressing.shades import SHADES
from recommender.outfits.dressing.traits import Traits
from recommender.outfits.matching.codes import Hashing
from recommender.outfits.matching.compatibility import Model
from recommender.outfits.matching.garment_features import FeatureMaker
from recommender.outfits.matching.pairing import Pairing
from recommender.outfits.matching.stacked_rows import StackedRows
from recommender.outfits.models import OUTFIT_MODEL, OutfitFit
from recommender.outfits.wardrobe import Wardrobe

# Until the next training, each process reads this many new or edited garments itself.
MOST_UNTRAINED = 2000

# Stored arrays follow these tables, so a release that changes one cannot use them.
_TABLES = (EDITS, KINDS, [*Aspect], SHADES, PICTURED_SETTINGS, [f.name for f in fields(Traits)])
_FORMAT = hashlib.sha256(repr(_TABLES).encode()).hexdigest()[:16]
_PARTS = {"features": FeatureMaker, "pairing": Pairing, "hashing": Hashing, "traits": Traits}


class _Stored(NamedTuple):
    wardrobe: Wardrobe
    read_at: Sequence[Stamp]  # the stamps of EDITS when its garments were read

    def edited_since(self) -> list[int]:
        """As far as the log of changes can tell. The rest wait for the next training."""
        spans = zip(EDITS, self.read_at, stamps(*EDITS), strict=True)
        edits = (rows_altered(name, since=then, until=now) for name, then, now in spans)
        return [pk for ids in edits for pk in ids or ()]


@cached_on(*DESCRIPTIONS, OUTFIT_MODEL)
def current_wardrobe() -> Wardrobe:
    """Retired garments are left out of each training: see `Wardrobe.including`."""
    ids = np.fromiter(unretired().order_by("-pk").values_list("pk", flat=True), np.int64)
    if stored := _stored_wardrobe():
        wardrobe = stored.wardrobe
        untrained = ids[(wardrobe.positions(ids) < 0) | np.isin(ids, stored.edited_since())]
        return wardrobe.with_described(describe_garments(untrained[:MOST_UNTRAINED].tolist()))
    described = describe_garments(ids[:MOST_UNTRAINED].tolist())
    return Wardrobe.of(Model.fit(described.garments, described.ids, []), described)


def is_stored(fingerprint: str) -> bool:
    return OutfitFit.objects.filter(fingerprint=_FORMAT + fingerprint).exists()


def store_wardrobe(
    *, wardrobe: Wardrobe, read_at: Sequence[Stamp], fingerprint: str, look_count: int
) -> None:
    """`fingerprint` has up to 48 characters."""
    values = {
        "arrays": _pack(wardrobe, read_at),
        "fingerprint": _FORMAT + fingerprint,
        "look_count": look_count,
        "fitted_at": timezone.now(),
    }
    with transaction.atomic():
        OutfitFit.objects.bulk_create(
            [OutfitFit(pk=1, **values)],
            update_conflicts=True,
            unique_fields=["pk"],
            update_fields=list(values),
        )
        bump(OUTFIT_MODEL)
    _stored_wardrobe()  # Writes the file, so that no shopper waits for it.


@cached_on(OUTFIT_MODEL)
def _stored_wardrobe() -> _Stored | None:
    """None until the first training on a catalogue that is not empty."""
    folder = settings.DATA_DIR / "cache"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "outfits.lock"):
        fit = OutfitFit.objects.filter(fingerprint__startswith=_FORMAT).defer("arrays").first()
        if fit is None:
            return None
        path = folder / f"outfits-{fit.fingerprint}-{fit.fitted_at.timestamp()}"
        if not path.exists():
            for stale in folder.glob("outfits-*"):
                stale.unlink()
            _write_file(path, np.load(io.BytesIO(fit.arrays)))
        record = np.asarray(np.load(path, mmap_mode="r"))
    arrays = {name: record[name][0] for name in record.dtype.names or ()}
    read_at = [uuid.UUID(stamp) if stamp else None for stamp in arrays["read_at"]]
    return _Stored(_unpack(arrays), read_at) if len(arrays["ids"]) else None


def _write_file(path: Path, stored: Mapping[str, np.ndarray]) -> None:
    """As one record with a field for each array, since an archive cannot be mapped."""
    arrays = dict(stored)
    layout = [
        (name, np.float32 if array.dtype == np.float16 else array.dtype, array.shape)
        for name, array in arrays.items()
    ]
    record = np.zeros(1, np.dtype(layout, align=True))
    for name, array in arrays.items():
        record[name][0] = array
    write_whole(path, record)


def _pack(wardrobe: Wardrobe, read_at: Sequence[Stamp]) -> bytes:
    outfit_index = wardrobe.outfit_index
    parts = vars(wardrobe.model) | {"traits": outfit_index.traits}
    arrays: dict[str, Any] = {
        f"{name}.{field}": array
        for name, part in parts.items()
        if part is not None
        for field, array in vars(part).items()
    }
    archive = io.BytesIO()
    np.savez(
        archive,
        ids=wardrobe.ids,
        read_at=[str(stamp or "") for stamp in read_at],
        vectors=outfit_index.vectors.large.astype(np.float16),
        codes=outfit_index.codes,
        setting_likeness=wardrobe.setting_likeness.large.astype(np.float16),
        **arrays,
    )
    return archive.getvalue()


def _unpack(arrays: Mapping[str, np.ndarray]) -> Wardrobe:
    parts: dict[str, Any] = {}
    for name, kind in _PARTS.items():
        keys = [f"{name}.{field.name}" for field in fields(kind)]
        parts[name] = kind(*(arrays[key] for key in keys)) if keys[0] in arrays else None
    traits, model = parts.pop("traits"), Model(**parts)
    outfit_index = OutfitIndex.of(model.hashing, traits, arrays["vectors"], arrays["codes"])
    return Wardrobe(model, arrays["ids"], outfit_index, StackedRows(arrays["setting_likeness"]))
