"""All the heads together, made to agree: shoes have no sleeve, and jeans are a Bottom."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from catalog.attributes import ATTRIBUTES, ITEMS
from catalog.vision.tagging.heads import Head, Prompts, behind_best, likeness
from core.arrays import Floats, Mask

TAGGED = tuple(attribute for attribute in ATTRIBUTES if attribute != "brand")
SURE = 0.85  # the confidence from which a value is filled in without asking

ONLY_FOR = {
    "sleeve": ("Top", "Dress", "Outerwear"),
    "length": ("Bottom", "Dress", "Outerwear"),
    "fit": ("Top", "Bottom", "Dress", "Outerwear"),
}


class Tag(NamedTuple):
    value: str
    confidence: float


@dataclass(frozen=True, eq=False)
class Tagger:
    examples: Floats
    heads: dict[str, Head]  # the item head's values are ITEMS, in that order
    style_items: Mask  # (styles, items): what each style may be

    def tag(self, photos: Floats, *, items: Mask | None = None) -> list[dict[str, Tag]]:
        """Each photo's best value for every attribute that its item can have."""
        tags: list[dict[str, Tag]] = [{} for _ in photos]
        for attribute, chances in self.chances(photos, items=items).items():
            values = self.heads[attribute].values
            best = zip(tags, chances.argmax(1).tolist(), chances.max(1).tolist(), strict=True)
            for found, column, confidence in best:
                if confidence:
                    found[attribute] = Tag(values[column], min(confidence, 1.0))
        return tags

    def chances(self, photos: Floats, *, items: Mask | None = None) -> dict[str, Floats]:
        """(photos, values) by attribute. `items`, (photos, items), holds what is already known."""
        alike = likeness(photos, self.examples)
        log_odds = {name: head.log_odds(photos, alike) for name, head in self.heads.items()}
        return self.agree(log_odds, items=items)

    def agree(
        self, log_odds: Mapping[str, Floats], *, items: Mask | None = None
    ) -> dict[str, Floats]:
        """Settle the item, by its own head and by the styles, and then hold the rest to it."""
        chances = {name: _softmax(scores) for name, scores in log_odds.items()}
        by_styles = chances["style"] @ _shares(self.style_items.astype(np.float32))
        item: Floats = np.sqrt(chances["item"] * by_styles) + 1e-30
        chances["item"] = item = _shares(item if items is None else item * items)
        best = item.argmax(axis=1)
        fitting = _shares(chances["style"] * self.style_items.T[best])
        chances["style"] = fitting * item.max(axis=1, keepdims=True)
        for name in ONLY_FOR.keys() & chances.keys():
            applies = np.isin(ITEMS, ONLY_FOR[name])
            chances[name] *= (applies[best] * (item @ applies))[:, None]
        return chances

    def to_bytes(self) -> bytes:
        arrays = {"examples": self.examples.astype(np.float16), "style_items": self.style_items}
        for name, head in self.heads.items():
            parts = (*vars(head.prompts).values(), head.weights, head.counts, head.blend)
            arrays |= {f"{name}.{index}": part for index, part in enumerate(parts)}
        values = json.dumps({name: head.values for name, head in self.heads.items()})
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, values=values, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Tagger":
        arrays = np.load(io.BytesIO(content))
        heads = {}
        for name, values in json.loads(arrays["values"].item()).items():
            parts = [arrays[f"{name}.{index}"] for index in range(6)]
            heads[name] = Head(values, Prompts(*parts[:3]), *parts[3:])
        return cls(arrays["examples"].astype(np.float32), heads, arrays["style_items"])


def _softmax(scores: Floats) -> Floats:
    return _shares(np.exp(np.maximum(behind_best(scores), -40)))


def _shares(amounts: Floats) -> Floats:
    totals = amounts.sum(axis=1, keepdims=True)
    return amounts / np.where(totals, totals, 1)
