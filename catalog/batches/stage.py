"""Write a reading to the database in small steps, out of shoppers' sight.

A new garment is stored at once, as a draft. What the file changes about any other garment waits
in the batch's entry for it. Staging a batch again is safe, which is how a killed import resumes.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction

from catalog.attributes import ATTRIBUTES
from catalog.batches.batch_photos import Photos
from catalog.batches.changes import Values, find_changes, is_arrival, variants_of
from catalog.formats.drafts import ADULT, DRAFT, PUBLISHED, GarmentDraft
from catalog.models import Batch, Entry, Garment
from core.bulk import in_chunks, insert_rows
from core.progress import Progress
from core.versions import bumping_at_the_end, lock

CHUNK_SIZE = 2000

_GARMENT_FIELDS = (
    *("import_key", "sku", "product", "name", "description", "price", "link", "status"),
    *(
        "audience",
        "in_stock",
        "sizes",
        "listed_sizes",
        "photos",
        "sources",
        "batch_id",
        *ATTRIBUTES,
    ),
)
_STORED_FIELDS = ("id", "published_at", "batch__state", *_GARMENT_FIELDS)
_ENTRY_FIELDS = ("row", "kind", "changes", "is_arrival", *Entry.FLAGS)
_BLANKS = ("",) * len(ATTRIBUTES)
_NEW, _CHANGED, _UNCHANGED = Entry.Kind.values


def lock_imports() -> None:
    """Wait for any other transaction that is staging, publishing or discarding a batch."""
    lock("imports")


@bumping_at_the_end()
def stage_drafts(
    *, batch: Batch, drafts: list[GarmentDraft], photos: Photos, progress: Progress
) -> set[int]:
    """Returns the ids of the garments that the drafts stand for."""
    stager = _Stager(batch, {draft.key for draft in drafts}, photos)
    for number, chunk in enumerate(in_chunks(drafts, CHUNK_SIZE)):
        progress("Comparing with the shop", number * CHUNK_SIZE, len(drafts))
        with transaction.atomic():
            lock_imports()
            batch.renew()  # Fails if the batch has been discarded meanwhile.
            stager.stage(chunk)
    return stager.garment_ids


class _Stager:
    def __init__(self, batch: Batch, keys: set[str], photos: Photos) -> None:
        self._batch_id = batch.pk
        self._keys = keys
        self._photos = photos
        self._taken: set[str] = set()  # Keys and SKUs in use, so that new ones need no query.
        self._unlisted: dict[
            str, list[int]
        ] = {}  # By product, garments under a key not in the file.
        self._last_id = 0
        self.garment_ids: set[int] = set()

    def stage(self, drafts: Sequence[GarmentDraft]) -> None:
        self._note_taken_names()
        known = self._match([d for d in drafts if d.key in self._taken or d.sku in self._taken])
        known |= self._match_by_variants([d for d in drafts if d.key not in known], known)
        entries = self._add([draft for draft in drafts if draft.key not in known])
        entries += [self._compare(d, known[d.key]) for d in drafts if d.key in known]
        insert_rows(
            Entry,
            ("batch", "garment", *_ENTRY_FIELDS),
            entries,
            unique=("batch", "garment"),
            update=_ENTRY_FIELDS,
        )
        self.garment_ids.update(entry[1] for entry in entries)

    def _note_taken_names(self) -> None:
        """Another import may have added garments since this one's last chunk."""
        added = Garment.objects.filter(pk__gt=self._last_id).order_by("pk")
        for pk, key, sku, product in added.values_list("pk", "import_key", "sku", "product"):
            self._taken.update((key, sku))
            if key not in self._keys:
                self._unlisted.setdefault(product, []).append(pk)
            self._last_id = pk

    def _match(self, drafts: Sequence[GarmentDraft]) -> dict[str, Values]:
        """The stored garment for each key that has one. Also settles the new garments' SKUs."""
        stored = Garment.objects.values(*_STORED_FIELDS)
        by_key = stored.filter(import_key__in=[draft.key for draft in drafts])
        known = {garment["import_key"]: garment for garment in by_key}
        unmatched = {draft.sku: draft for draft in drafts if draft.key not in known}
        for garment in stored.filter(sku__in=unmatched):
            draft = unmatched[garment["sku"]]
            if self._is_same_garment(draft, garment):
                known[draft.key] = garment
            else:
                draft.sku += f"-{hashlib.sha256(draft.key.encode()).hexdigest()[:6]}"
        return known

    def _match_by_variants(
        self, drafts: Sequence[GarmentDraft], known: dict[str, Values]
    ) -> dict[str, Values]:
        """A colour that is renamed, or named for the first time, keeps its sizes' SKUs."""
        drafts = [draft for draft in drafts if draft.variants and draft.product in self._unlisted]
        ids = {pk for draft in drafts for pk in self._unlisted[draft.product]}
        owners = defaultdict(list)
        for garment in Garment.objects.filter(pk__in=ids).values(*_STORED_FIELDS):
            for sku in {variant["sku"] for variant in garment["listed_sizes"]} - {""}:
                owners[garment["product"], sku].append(garment)
        free = ids - self.garment_ids - {garment["id"] for garment in known.values()}
        matched = {}
        for draft in drafts:
            named = {g["id"]: g for v in draft.variants for g in owners[draft.product, v.sku]}
            if len(named) == 1 and named.keys() <= free:
                pk, matched[draft.key] = named.popitem()
                free.remove(pk)
        return matched

    def _is_same_garment(self, draft: GarmentDraft, namesake: Values) -> bool:
        """Two files may key one garment differently, as a price list and a full export do."""
        if namesake["import_key"] in self._keys:
            return False
        return draft.key == draft.sku or draft.product == namesake["product"]

    def _add(self, drafts: list[GarmentDraft]) -> list[tuple[Any, ...]]:
        photos = [self._photos.of(draft) for draft in drafts]
        insert_rows(Garment, _GARMENT_FIELDS, map(self._garment_row, drafts, photos))
        # Imports hold a lock, so the newest garments are these, in order.
        newest = Garment.objects.filter(pk__gt=self._last_id).order_by("pk")
        ids = list(newest.values_list("pk", flat=True))
        self._last_id = max(ids, default=self._last_id)
        return [
            (
                *(self._batch_id, pk, draft.row or None, _NEW, None, draft.status == PUBLISHED),
                *_flags(draft.status, draft.audience, draft.in_stock, digests, draft.link),
            )
            for pk, draft, digests in zip(ids, drafts, photos, strict=True)
        ]

    def _garment_row(self, draft: GarmentDraft, photos: list[str]) -> tuple[Any, ...]:
        return (
            *(draft.key, draft.sku, draft.product, draft.title, draft.description, draft.price),
            *(draft.link, DRAFT if draft.status == PUBLISHED else draft.status, draft.audience),
            *(draft.in_stock, draft.sizes, variants_of(draft), photos, draft.sources),
            *(self._batch_id, *map(draft.attributes.get, ATTRIBUTES, _BLANKS)),
        )

    def _compare(self, draft: GarmentDraft, old: Values) -> tuple[Any, ...]:
        photos = self._photos.of(draft)
        if not self._photos.has_all_of(draft):  # A photo that failed may be one that it has.
            photos = list(dict.fromkeys(old["photos"] + photos))
        is_new = old["batch__state"] not in (None, Batch.State.PUBLISHED)
        changes = find_changes(old, draft, photos=photos, is_new=is_new)
        kind = _NEW if is_new else _CHANGED if changes else _UNCHANGED
        new = old | changes
        if arrives := is_arrival(old, changes):
            del changes["status"]  # Arrivals are published together, by one statement.
        return (
            *(self._batch_id, old["id"], draft.row or None, kind, changes or None, arrives),
            *_flags(new["status"], new["audience"], new["in_stock"], new["photos"], new["link"]),
        )


def _flags(
    status: str, audience: str, in_stock: bool, photos: list[str], link: str
) -> tuple[bool, ...]:
    return status != PUBLISHED, audience == ADULT, in_stock, bool(photos), bool(link)
