"""Work out what a file changes about a garment that the shop already has."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from catalog.attributes import ATTRIBUTES, join_values, split_values
from catalog.formats.drafts import ADULT, PUBLISHED, RETIRED, GarmentDraft
from catalog.sources import FILE, STAFF, TEXT, may_replace

Values = dict[str, Any]  # A garment's fields by name.

_WORDS = frozenset({"name", "description", *ATTRIBUTES})


def find_changes(old: Values, draft: GarmentDraft, *, photos: list[str], is_new: bool) -> Values:
    """The fields that differ, with the changed attributes' origins under "sources".

    Neither a missing column nor a blank cell erases anything. `is_new` says that the garment is
    only waiting in an unpublished batch.
    """
    facts = dict(_facts(_still_sold_out(draft, old), photos))
    if "status" in draft.given or is_new or old["status"] == RETIRED:
        facts["status"] = draft.status
    changes = _differences(old, facts, FILE)

    # An earlier guess stands until the words change: it may have come from a fuller file.
    has_new_words = not _WORDS.isdisjoint(changes)
    guesses = {
        attribute: value
        for attribute, value in draft.attributes.items()
        if draft.sources[attribute] == TEXT
        and (has_new_words or old["sources"].get(attribute) != TEXT)
    }
    if draft.audience != ADULT or (has_new_words and "name" in draft.given):
        guesses["audience"] = draft.audience
    changes = _differences(old, guesses, TEXT) | changes
    if sources := {field: draft.sources[field] for field in changes if field in draft.sources}:
        changes["sources"] = sources
    return changes


def final_values(
    changes: Values | None, corrections: Values | None, sources: Mapping[str, str]
) -> Values:
    """What to write: staff's corrections, and the changes that no better source has overtaken."""
    changes, corrections = changes or {}, corrections or {}
    changes = {"listed_sizes" if field == "variants" else field: v for field, v in changes.items()}
    origins = changes.get("sources", {})
    values = {
        field: value
        for field, value in changes.items()
        if field != "sources" and may_replace(sources.get(field), origins.get(field, FILE))
    }
    origins = {field: origin for field, origin in origins.items() if field in values}
    if origins := origins | dict.fromkeys(corrections, STAFF):
        values["sources"] = {**sources, **origins}
    return values | corrections


def is_arrival(old: Values, changes: Values) -> bool:
    """Whether the garment goes on the site for the first time."""
    return changes.get("status") == PUBLISHED and old["published_at"] is None


def variants_of(draft: GarmentDraft) -> list[Values]:
    return [
        {"sku": sku, "size": size, "in_stock": in_stock} for sku, size, in_stock in draft.variants
    ]


def _still_sold_out(draft: GarmentDraft, old: Values) -> GarmentDraft:
    """The draft, less the sold-out sizes that it gives no stock for."""
    gone = draft.uncounted and draft.uncounted.intersection(
        {v["size"] for v in old["listed_sizes"]}
        - {v["size"] for v in old["listed_sizes"] if v["in_stock"]}
    )
    if not gone:
        return draft
    variants = tuple(v._replace(in_stock=False) if v.size in gone else v for v in draft.variants)
    sizes = join_values(size for size in split_values(draft.sizes) if size not in gone)
    return replace(
        draft, variants=variants, sizes=sizes, in_stock=any(v.in_stock for v in variants)
    )


def _facts(draft: GarmentDraft, photos: list[str]) -> Iterator[tuple[str, Any]]:
    given = draft.given
    for field in ("name", "description", "link"):
        if field in given and (text := getattr(draft, field)):
            yield field, text
    if draft.product != draft.sku:  # Otherwise the file says nothing of how garments group.
        yield "product", draft.product
    if draft.price is not None:
        yield "price", draft.price
    for field in ("in_stock", "sizes", "audience"):
        if field in given:
            yield field, getattr(draft, field)
    if "variants" in given:
        yield "listed_sizes", variants_of(draft)
    if photos:
        yield "photos", photos
    for attribute, value in draft.attributes.items():
        if draft.sources[attribute] == FILE:
            yield attribute, value


def _differences(old: Values, new: Values, source: str) -> Values:
    sources = old["sources"]
    return {
        field: value
        for field, value in new.items()
        if value != old[field] and may_replace(sources.get(field), source)
    }
