"""Find the garments that drafts stand for: by their variants' skus and ids, or else by their keys.

Every look-up uses an index, so a few drafts cost little however large the shop is.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import QuerySet
from msgspec.structs import replace

from catalog.batches.changes import stock_only
from catalog.formats.drafts import BadRow, GarmentDraft, VariantDraft
from catalog.models import Garment, Variant
from core.bulk import in_chunks
from core.tables.problems import RowProblem

_LONG_ID = 10  # Digits. Shorter ids recur from one store to another.


@dataclass
class Matches:
    known: dict[int, GarmentDraft] = field(default_factory=dict)  # By the garment's id.
    new: list[GarmentDraft] = field(default_factory=list)  # Each with a free key and sku.
    refused: list[tuple[GarmentDraft, BadRow]] = field(default_factory=list)


class _Claim(NamedTuple):
    draft: GarmentDraft
    is_by_code: bool  # Rather than by key alone.


def match_drafts(drafts: Sequence[GarmentDraft]) -> Matches:
    """A garment that several drafts stand for gets one that joins them, and the other way round."""
    claims, unclaimed, shared_skus = (
        _claim(drafts) if Garment.objects.exists() else ({}, drafts, ())
    )
    matches = Matches()
    losers = []
    contested = [pk for pk, found in claims.items() if len(found) > 1]
    keys = dict(_look_up(Garment.objects, "pk", contested, "import_key"))
    for pk, found in claims.items():
        if len(found) == 1:
            matches.known[pk] = found[0].draft
        else:
            matches.known[pk], others = _settle(found, keys[pk])
            losers += others
    for draft in [*unclaimed, *losers]:
        if draft.key == draft.sku and draft.sku in shared_skus:
            matches.refused.append(_refusal(draft, f"Several garments have the SKU “{draft.sku}”."))
        elif draft.can_be_new:
            matches.new.append(draft)
        else:
            message = f"No garment has the SKU “{draft.sku}”, and the row gives no name."
            matches.refused.append(_refusal(draft, message))
    if claims or unclaimed is not drafts:
        _avoid_taken_keys_and_skus(matches)
    return matches


def find_mentioned(bad_rows: Sequence[BadRow]) -> set[int]:
    """The garments that these rows were probably about."""
    codes = {code for row in bad_rows for code in row.codes if code}
    found = [
        *(
            pair
            for name in ("sku", "store_id")
            for pair in _look_up(Variant.objects, name, codes, "garment")
        ),
        *(
            pair
            for name in ("sku", "import_key")
            for pair in _look_up(Garment.objects, name, codes, "pk")
        ),
    ]
    known = {code for code, _ in found}
    names = {name for row in bad_rows if known.isdisjoint(row.codes) for name in row.names if name}
    for column in ("product", "name"):
        found += _look_up(Garment.objects, column, names, "pk")
    return {pk for _, pk in found}


class _Owners:
    """Which garment each variant belongs to, where its code leaves no doubt."""

    def __init__(self, drafts: Sequence[GarmentDraft]) -> None:
        # Shops copy products with their skus, so a sku that two drafts have says nothing.
        uses = Counter(sku for draft in drafts for sku in {v.sku for v in draft.variants})
        others = Counter(v.other_sku for draft in drafts for v in draft.variants if v.other_sku)
        skus = {sku for sku, count in (uses | others).items() if sku and count == 1}
        self.shared_skus: set[str] = set()
        self._by_sku: dict[str, int] = {}
        rows = list(_look_up(Variant.objects, "sku", skus, "garment", "is_listed"))
        for sku, pk, is_listed in rows:
            if is_listed and self._by_sku.setdefault(sku, pk) != pk:
                self.shared_skus.add(sku)
        for sku, pk, _ in rows:  # A dropped size counts only if no garment lists its sku.
            self._by_sku.setdefault(sku, pk)
        for sku in self.shared_skus:
            del self._by_sku[sku]
        ids = {v.store_id for d in drafts for v in d.variants if v.sku not in self._by_sku} - {""}
        fields = ("garment", "sku", "garment__name")
        self._by_id = {
            row[0]: row[1:] for row in _look_up(Variant.objects, "store_id", ids, *fields)
        }

    def of(self, variant: VariantDraft, draft: GarmentDraft) -> int | None:
        if owner := self._by_sku.get(variant.sku):
            return owner
        if variant.store_id in self._by_id:
            owner, sku, name = self._by_id[variant.store_id]
            is_sure = len(variant.store_id) >= _LONG_ID or (
                draft.has_feed_ids and not variant.sku.isdecimal()
            )
            if is_sure or sku == variant.sku or name.lower() in draft.name.lower():
                return owner
        return self._by_sku.get(variant.other_sku)


def _claim(
    drafts: Sequence[GarmentDraft],
) -> tuple[dict[int, list[_Claim]], list[GarmentDraft], Collection[str]]:
    """The drafts that may stand for each garment, those that stand for none, and shared skus."""
    owners = _Owners(drafts)
    claims = defaultdict(list)
    unowned = []
    for draft in drafts:
        found = [owners.of(variant, draft) for variant in draft.variants]
        garments = {pk for pk in found if pk}
        if len(garments) == 1:
            claims[garments.pop()].append(_Claim(draft, True))
        elif garments:
            for pk, part in _split(draft, found):
                claims[pk].append(_Claim(part, True))
        else:
            unowned.append(draft)
    keys = {key for draft in unowned for key in (draft.key, _spare(draft.key), *draft.other_keys)}
    by_key = dict(_look_up(Garment.objects, "import_key", keys, "pk"))
    skus = [draft.sku for draft in unowned if draft.key not in by_key]
    by_sku = {row[0]: row[1:] for row in _look_up(Garment.objects, "sku", skus, "pk", "product")}
    unclaimed = []
    for draft in unowned:
        namesake, product = by_sku.get(draft.sku, (None, None))
        # A made-up sku may be another garment's by chance.
        is_same = draft.key == draft.sku or draft.product == product
        in_order = (_spare(draft.key), draft.key, *draft.other_keys)
        keyed = next(
            (by_key[key] for key in in_order if key in by_key), namesake if is_same else None
        )
        if keyed:
            claims[keyed].append(_Claim(draft, draft.key == draft.sku))
        else:
            unclaimed.append(draft)
    return claims, unclaimed, owners.shared_skus


def _split(draft: GarmentDraft, owners: list[int | None]) -> Iterator[tuple[int, GarmentDraft]]:
    """For a draft whose variants are several garments', as when a feed leaves colours out."""
    [(main, _)] = Counter(pk for pk in owners if pk).most_common(1)
    parts = defaultdict(list)
    for variant, pk in zip(draft.variants, owners, strict=True):
        parts[pk or main].append(variant)
    for pk, variants in parts.items():
        part = replace(draft, variants=tuple(variants), row_count=draft.row_count * (pk == main))
        if pk == main and draft.colourway:
            yield pk, part
        else:
            is_whole = draft.lists_every_size and not draft.colourway
            yield pk, replace(stock_only([part]), lists_every_size=is_whole)


def _settle(claims: list[_Claim], key: str) -> tuple[GarmentDraft, list[GarmentDraft]]:
    """One draft for a garment that several claim, and those that turn out to be other garments."""

    def merit(claim: _Claim) -> tuple[bool, bool, int]:
        return claim.is_by_code, claim.draft.key == key, len(claim.draft.variants)

    best = max(claims, key=merit)
    same: list[GarmentDraft] = []
    others: list[GarmentDraft] = []
    for claim in claims:
        draft = claim.draft
        colours = {draft.colourway.lower(), best.draft.colourway.lower()}
        has_lost_its_key = best.is_by_code and not claim.is_by_code and draft.key == key
        is_other = (len(colours - {""}) > 1 or has_lost_its_key) and draft.can_be_new
        (others if is_other else same).append(draft)
    return same[0] if len(same) == 1 else stock_only(same), others


def _avoid_taken_keys_and_skus(matches: Matches) -> None:
    """A new garment's key or sku may be one that another has kept through a renaming."""
    for column, name in (("import_key", "key"), ("sku", "sku")):
        waiting = matches.new
        while waiting:
            wanted = [getattr(draft, name) for draft in waiting]
            taken = {found for (found,) in _look_up(Garment.objects, column, wanted)}
            waiting = [draft for draft in waiting if getattr(draft, name) in taken]
            for draft in waiting:
                suffix = hashlib.sha256(draft.key.encode()).hexdigest()[:6]
                setattr(
                    draft, name, _spare(draft.key) if name == "key" else f"{draft.sku}-{suffix}"
                )


def _spare(key: str) -> str:
    return f"{key}~"


def _refusal(draft: GarmentDraft, message: str) -> tuple[GarmentDraft, BadRow]:
    return draft, BadRow(RowProblem(draft.row, message), (draft.sku,))


def _look_up(rows: Any, column: str, values: Iterable[Any], *fields: str) -> Iterator[Any]:
    """The column and the fields of each row whose column has one of the values."""
    found: QuerySet[Any] = rows.values_list(column, *fields)
    for chunk in in_chunks(list(values)):
        yield from found.filter(**{f"{column}__in": chunk})
