"""Write a reading to the database in small steps, out of shoppers' sight.

A new garment is stored at once, as a draft. What the source says about any other garment waits
in the batch's entry for it. Staging a batch again is safe, which is how a killed import resumes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Sum
from msgspec.structs import replace

from catalog.attributes import ATTRIBUTES
from catalog.batches.changes import encode_draft
from catalog.batches.entries import CHUNK_SIZE, Flags, load_garments, make_plan
from catalog.batches.matching import find_mentioned, match_drafts
from catalog.formats.drafts import DRAFT, PUBLISHED, BadRow, GarmentDraft, Reading
from catalog.language.hints import ADULT
from catalog.models import Batch, Entry, Garment, Listing
from catalog.stock import add_variants, lock_catalogue
from catalog.variants import Summary, first_variants, summarise
from core.bulk import in_chunks, insert_rows
from core.progress import Listener

_GARMENT_FIELDS = (
    *("import_key", "sku", "product", "store_id", "name", "description", "link", "tags"),
    *("collections", "basket", "status", "audience", "photos", "sources", "batch_id"),
    *Summary._fields,
    *ATTRIBUTES,
)
_ENTRY_FIELDS = ("row", "row_count", "draft", "update", *Flags._fields)
_BLANKS = ("",) * len(ATTRIBUTES)
_NEW = Entry.Kind.NEW.value
_LEFT_OUT = Flags(Entry.Kind.LEFT_OUT.value, False, False, True, True, True, True)

_Match = tuple[int | None, GarmentDraft]  # A garment's id, if the shop has it.


class Stager:
    """Matches a reading with the shop, and then stages it for a batch that this process holds."""

    def __init__(self, batch: Batch, reading: Reading) -> None:
        self._batch, self._reading = batch, reading
        self._last_id: int | None = _last_garment_id()
        self._refused: list[tuple[GarmentDraft, BadRow]] = []
        self._matches = self._match(reading.drafts)
        self._spared = find_mentioned(self.bad_rows)
        self.garment_ids: set[int] = set()

    @property
    def has_garments(self) -> bool:
        return bool(self._matches)

    @property
    def bad_rows(self) -> list[BadRow]:
        return [*self._reading.bad_rows, *(row for _, row in self._refused)]

    def stage(self, progress: Listener) -> None:
        for number, chunk in enumerate(in_chunks(self._matches, CHUNK_SIZE)):
            progress("Comparing with the shop", number * CHUNK_SIZE, len(self._matches))
            with transaction.atomic():
                lock_catalogue()
                self._batch.renew()  # Fails if the batch has been discarded meanwhile.
                self._stage_chunk(chunk)
        for ids in in_chunks(list(self._spared - self.garment_ids), CHUNK_SIZE):
            with transaction.atomic():
                lock_catalogue()
                spared = Garment.objects.filter(pk__in=ids).values_list("pk", flat=True)
                self._save([(self._batch.pk, pk, None, 0, "", "", *_LEFT_OUT) for pk in spared])

    def findings(self) -> dict[str, Any]:
        """The batch's fields that say what the reading found."""
        reading, refused = self._reading, {id(draft) for draft, _ in self._refused}
        new_terms = defaultdict(list)
        for entry in reading.new_terms:
            new_terms[entry.attribute].append(entry.name)
        left_out = len(reading.bad_rows) + sum(draft.row_count for draft, _ in self._refused)
        counts = count_entries(
            self._batch, {"left_out": left_out, "supporting": reading.supporting_rows}
        )
        products = {draft.product for draft in reading.drafts if id(draft) not in refused}
        variants = [variant for _, draft in self._matches for variant in draft.variants]
        return counts | {
            "format": reading.format,
            "notes": reading.notes,
            "new_terms": dict(new_terms),
            "needs_shop_address": reading.needs_shop_address,
            "ends_with_line_break": reading.ends_with_line_break,
            "is_cut_off": reading.is_cut_off,
            "is_stock_list": not any(draft.offers_it for draft in reading.drafts),
            "gives_stock": any(variant.stock is not None for variant in variants),
            "gives_prices": any(variant.price is not None for variant in variants),
            "product_count": min(len(products), len(self._matches)),
            "garment_count": len(self._matches),
        }

    def _match(self, drafts: Sequence[GarmentDraft]) -> list[_Match]:
        matches = match_drafts(drafts)
        self._refused += matches.refused
        return [*matches.known.items(), *((None, draft) for draft in matches.new)]

    def _stage_chunk(self, chunk: Sequence[_Match]) -> None:
        known = {pk: draft for pk, draft in chunk if pk}
        new = [draft for pk, draft in chunk if not pk]
        stored = load_garments(known) if known else {}
        # Since they were matched, a batch may have been discarded, or another may have added these.
        gone = [known.pop(pk) for pk in known.keys() - stored.keys()]
        if gone or (new and self._others_added_garments()):
            again = self._match([*new, *gone])
            found = {pk: draft for pk, draft in again if pk and pk not in self.garment_ids}
            new = [draft for pk, draft in again if pk not in found]
            known, stored = known | found, stored | load_garments(found)
        self._note_returning(known)
        entries = self._add(new) if new else []
        for pk, draft in known.items():
            if pk in self._spared:  # The size that is missing may be the bad row's.
                draft.lists_every_size = False
            plan, row = make_plan(stored[pk], draft), draft.row or None
            texts = encode_draft(draft), plan.encode_update()
            entries.append((self._batch.pk, pk, row, draft.row_count, *texts, *plan.flags))
        self._save(entries)

    def _others_added_garments(self) -> bool:
        """Whether anything else has added a garment since this reading was matched."""
        if self._last_id is not None and self._last_id != _last_garment_id():
            self._last_id = None
        return self._last_id is None

    def _note_returning(self, known: dict[int, GarmentDraft]) -> None:
        """A stock list may bring back what it retired itself."""
        if known and self._batch.is_scheduled:
            dropped = Listing.objects.filter(source=self._batch.origin, was_dropped=True)
            for pk in dropped.filter(garment__in=known).values_list("garment", flat=True):
                known[pk] = replace(known[pk], is_still_offered=True)

    def _add(self, drafts: list[GarmentDraft]) -> list[tuple[Any, ...]]:
        variants = list(map(first_variants, drafts))
        summaries = list(map(summarise, variants))
        before = _last_garment_id()
        insert_rows(Garment, _GARMENT_FIELDS, map(self._garment_row, drafts, summaries))
        # Imports hold a lock, so the newest garments are these, in order.
        ids = list(
            Garment.objects.filter(pk__gt=before).order_by("pk").values_list("pk", flat=True)
        )
        if self._last_id is not None:
            self._last_id = ids[-1]
        add_variants((pk, v) for pk, own in zip(ids, variants, strict=True) for v in own)
        return [
            (
                self._batch.pk,
                pk,
                draft.row or None,
                draft.row_count,
                "",
                "",
                *_new_flags(draft, summary),
            )
            for pk, draft, summary in zip(ids, drafts, summaries, strict=True)
        ]

    def _garment_row(self, draft: GarmentDraft, summary: Summary) -> tuple[Any, ...]:
        return (
            *(draft.key, draft.sku, draft.product, draft.store_id, draft.title, draft.description),
            *(draft.link, draft.tags or "", draft.collections or "", draft.basket),
            DRAFT if draft.status in ("", PUBLISHED) else draft.status,
            *(draft.audience, list(draft.photos), draft.sources, self._batch.pk, *summary),
            *map(draft.attributes.get, ATTRIBUTES, _BLANKS),
        )

    def _save(self, entries: Sequence[tuple[Any, ...]]) -> None:
        fields = ("batch", "garment", *_ENTRY_FIELDS)
        insert_rows(Entry, fields, entries, unique=fields[:2], update=_ENTRY_FIELDS)
        self.garment_ids.update(entry[1] for entry in entries)


def count_entries(batch: Batch, other_rows: dict[str, int] | None = None) -> dict[str, Any]:
    """The batch's counts, as its entries now stand. Each of the file's rows is in one."""
    kinds: Iterable[tuple[str, int, int]] = batch.entries.values_list("kind").annotate(
        Count("pk"), Sum("row_count")
    )
    garments, rows = Counter[str](), Counter[str]()
    for kind, garment_count, row_count in kinds:
        garments[kind], rows[kind] = garment_count, row_count
    of_garments = {
        "created": rows["new"],
        "updated": rows["changed"],
        "unchanged": rows["unchanged"],
    }
    return {
        "created_count": garments["new"],
        "updated_count": garments["changed"],
        "row_counts": batch.row_counts | of_garments | (other_rows or {}),
    }


def _new_flags(draft: GarmentDraft, summary: Summary) -> tuple[Any, ...]:
    is_shown = draft.status in ("", PUBLISHED)
    return (
        *(_NEW, is_shown, not is_shown, draft.audience == ADULT, summary.in_stock),
        *(bool(draft.photos), bool(draft.link), False),
    )


def _last_garment_id() -> int:
    return Garment.objects.aggregate(last=Max("pk"))["last"] or 0
