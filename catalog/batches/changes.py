"""Work out what a draft changes about a garment that the shop already has."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from catalog.attributes import ATTRIBUTES
from catalog.formats.drafts import DRAFT, PUBLISHED, RETIRED, GarmentDraft
from catalog.language.hints import ADULT
from catalog.sources import FILE, STAFF, TEXT, may_replace
from catalog.variants import StoredVariant, revise_variants

Values = dict[str, Any]  # A garment's fields by name.

WILD_RATIO = 5  # A price that is multiplied or divided by more than this looks like a mistake.

_WORDS = frozenset({"name", "description", *ATTRIBUTES})
_encoder, _decoder = msgspec.json.Encoder(), msgspec.json.Decoder(GarmentDraft)


class Stored(NamedTuple):
    fields: Values
    variants: Sequence[StoredVariant]
    is_waiting: bool  # It is new in a batch that has not been published.


class Revision(NamedTuple):
    """`changes` has the fields that differ, with `sources` whole if any of those does."""

    changes: Values
    variants: Sequence[StoredVariant]


def encode_draft(draft: GarmentDraft) -> str:
    return _encoder.encode(draft).decode()


def decode_draft(text: str) -> GarmentDraft:
    return _decoder.decode(text)


def revise_garment(old: Stored, draft: GarmentDraft, newer: GarmentDraft | None = None) -> Revision:
    """Neither a missing column nor a blank cell erases anything.

    `newer` is what later sources have since said of its prices, stock and status.
    """
    if _names_only_some_sizes(draft, old):
        draft = stock_only([draft])
    own_codes = old.fields["sku"], old.fields["import_key"]
    variants, status = revise_variants(old.variants, draft, own_codes), _status(old, draft)
    if newer:  # It has been published, so it has no variant to add.
        variants = revise_variants(variants, newer, own_codes)[: len(variants)]
        status = newer.status or status
    facts = dict(_facts(draft, old.fields))
    if status:
        facts["status"] = status
    changes = _differences(old.fields, facts, FILE)
    changes = _differences(old.fields, _guesses(draft, old.fields, changes), TEXT) | changes
    if sources := {field: draft.sources[field] for field in changes if field in draft.sources}:
        changes["sources"] = old.fields["sources"] | sources
    return Revision(changes, variants)


def with_corrections(changes: Values, corrections: Values, sources: Mapping[str, str]) -> Values:
    """Staff's corrections in the review come last. A corrected price is not among these."""
    if not corrections:
        return changes
    marked = {**changes.get("sources", sources), **dict.fromkeys(corrections, STAFF)}
    return changes | corrections | {"sources": marked}


def stock_only(drafts: Sequence[GarmentDraft]) -> GarmentDraft:
    """Just the variants of drafts that are parts of one garment, and so cannot describe it."""
    listed = {PUBLISHED: True, DRAFT: False, RETIRED: False}
    variants = tuple(
        replace(variant, is_listed=listed[draft.status])
        if draft.status and variant.is_listed is None
        else variant
        for draft in drafts
        for variant in draft.variants
    )
    return GarmentDraft(
        status=PUBLISHED if any(draft.status == PUBLISHED for draft in drafts) else "",
        variants=variants,
        lists_every_size=all(draft.lists_every_size for draft in drafts),
        has_feed_ids=any(draft.has_feed_ids for draft in drafts),
        is_still_offered=any(draft.offers_it for draft in drafts),
        row=min(draft.row for draft in drafts),
        row_count=sum(draft.row_count for draft in drafts),
    )


def has_wild_price(before: Sequence[StoredVariant], after: Sequence[StoredVariant]) -> bool:
    return any(_is_wild(old.price, new.price) for old, new in zip(before, after, strict=False))


def _is_wild(old: Decimal | None, new: Decimal | None) -> bool:
    if not old or new is None or old == new:
        return False
    return max(old, new) > WILD_RATIO * min(old, new)


def _status(old: Stored, draft: GarmentDraft) -> str:
    is_off = old.is_waiting or old.fields["status"] == RETIRED
    return draft.status or (PUBLISHED if is_off and draft.offers_it else "")


def _names_only_some_sizes(draft: GarmentDraft, old: Stored) -> bool:
    """Such a row's name, if it has one, is that of the size: "Tee - Red / M"."""
    if len(draft.variants) != 1 or draft.lists_every_size or len(old.variants) < 2:
        return False
    given = draft.variants[0]
    if given.size:
        return not draft.name
    return given.sku != old.fields["sku"] and any(
        given.sku == v.sku != "" or given.store_id == v.store_id != "" for v in old.variants
    )


def _facts(draft: GarmentDraft, old: Values) -> Iterator[tuple[str, Any]]:
    for field in ("name", "description", "link", "basket", "store_id"):
        if text := getattr(draft, field):
            yield field, text
    for field in ("tags", "collections"):
        if (text := getattr(draft, field)) is not None:
            yield field, text
    if draft.product not in ("", draft.sku):  # Otherwise it says nothing of how garments group.
        yield "product", draft.product
    if draft.states_audience:
        yield "audience", draft.audience
    if draft.photos:  # A photo that failed may be one that it has.
        yield "photos", list(dict.fromkeys([*old["photos"] * draft.lacks_photos, *draft.photos]))
    for attribute, value in draft.attributes.items():
        if draft.sources[attribute] == FILE:
            yield attribute, value


def _guesses(draft: GarmentDraft, old: Values, changes: Values) -> Values:
    """An earlier guess stands until the words change: it may have come from a fuller file."""
    has_new_words = not _WORDS.isdisjoint(changes)
    guesses = {
        attribute: draft.attributes[attribute]
        for attribute, source in draft.sources.items()
        if source == TEXT and (has_new_words or old["sources"].get(attribute) != TEXT)
    }
    if not draft.states_audience and (draft.audience != ADULT or (has_new_words and draft.name)):
        guesses["audience"] = draft.audience
    return guesses


def _differences(old: Values, new: Values, source: str) -> Values:
    sources = old["sources"]
    return {
        field: value
        for field, value in new.items()
        if value != old[field] and may_replace(sources.get(field), source)
    }
