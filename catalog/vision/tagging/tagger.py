"""All the heads together, made to agree: shoes have no sleeve, and jeans are a Bottom."""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from catalog.attributes import ATTRIBUTES, ITEMS
from catalog.vision.tagging.fill_rule import Proof, prompts_suffice
from catalog.vision.tagging.heads import Head, Prompts, behind_best, likeness
from core.arrays import Floats, Mask

TAGGED = tuple(attribute for attribute in ATTRIBUTES if attribute != "brand")

ONLY_FOR = {
    "sleeve": ("Top", "Dress", "Outerwear"),
    "length": ("Bottom", "Dress", "Outerwear"),
    "fit": ("Top", "Bottom", "Dress", "Outerwear"),
}


class Tag(NamedTuple):
    value: str
    confidence: float
    is_sure: bool = False  # enough to be filled in without asking


@dataclass(frozen=True, eq=False)
class Tagger:
    examples: Floats
    heads: dict[str, Head]  # the item head's values are ITEMS, in that order
    style_items: Mask  # (styles, items): what each style may be
    subjects: Prompts  # for a garment, and for anything else
    proofs: dict[str, Proof] = field(default_factory=dict)

    def shows_garment(self, photos: Floats) -> Mask:
        return self.subjects.scores(photos).argmax(axis=1) == 0

    def tag(self, photos: Floats, *, items: Mask | None = None) -> list[dict[str, Tag]]:
        """Each photo's best value for every attribute that its item can have."""
        alike = likeness(photos, self.examples)
        chances = self._chances(photos, alike, items)
        sure = self.are_sure(photos, chances, alike, items=items)
        tags: list[dict[str, Tag]] = [{} for _ in photos]
        for name, head in self.heads.items():
            best = (chances[name].argmax(axis=1), chances[name].max(axis=1), sure[name])
            rows = zip(tags, *(part.tolist() for part in best), strict=True)
            for found, column, confidence, is_sure in rows:
                if confidence:
                    found[name] = Tag(head.values[column], min(confidence, 1.0), is_sure)
        return tags

    def chances(self, photos: Floats, *, items: Mask | None = None) -> dict[str, Floats]:
        """(photos, values) by attribute. `items`, (photos, items), holds what is already known."""
        return self._chances(photos, likeness(photos, self.examples), items)

    def _chances(self, photos: Floats, alike: Floats, items: Mask | None) -> dict[str, Floats]:
        log_odds = {name: head.log_odds(photos, alike) for name, head in self.heads.items()}
        return self.agree(log_odds, items=items)

    def are_sure(
        self,
        photos: Floats,
        chances: Mapping[str, Floats],
        likeness_to_examples: Floats,
        *,
        items: Mask | None = None,
    ) -> dict[str, Mask]:
        """By attribute, whether each photo's best guess may be filled in."""
        untaught = {name: head.untaught_log_odds(photos) for name, head in self.heads.items()}
        by_prompts, is_garment = self.agree(untaught, items=items), self.shows_garment(photos)
        sure = {}
        for name, proof in self.proofs.items():
            is_proved = proof.covers(chances[name], likeness_to_examples)
            is_plain = prompts_suffice(
                name, self.heads[name].values, chances[name], by_prompts[name]
            )
            sure[name] = is_garment & (is_proved | is_plain)
        return sure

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
        groups: dict[str, Iterable[Any]] = {"subjects": vars(self.subjects).values()}
        for name, head in self.heads.items():
            groups[f"{name} prompts"] = vars(head.prompts).values()
            groups[f"{name} head"] = (head.sharpness, head.weights, head.counts, head.blend)
            groups[f"{name} proof"] = vars(self.proofs[name]).values()
        arrays = {
            f"{group}.{index}": part
            for group, parts in groups.items()
            for index, part in enumerate(parts)
        }
        arrays |= {"examples": self.examples.astype(np.float16), "style_items": self.style_items}
        values = json.dumps({name: head.values for name, head in self.heads.items()})
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, values=values, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Tagger":
        arrays = np.load(io.BytesIO(content))

        def parts(group: str) -> list[Any]:
            return [arrays[key] for key in arrays if key.startswith(f"{group}.")]

        heads = {
            name: Head(values, Prompts(*parts(f"{name} prompts")), *parts(f"{name} head"))
            for name, values in json.loads(arrays["values"].item()).items()
        }
        return cls(
            examples=arrays["examples"].astype(np.float32),
            heads=heads,
            style_items=arrays["style_items"],
            subjects=Prompts(*parts("subjects")),
            proofs={name: Proof(*parts(f"{name} proof")) for name in heads},
        )


def _softmax(scores: Floats) -> Floats:
    return _shares(np.exp(np.maximum(behind_best(scores), -40)))


def _shares(amounts: Floats) -> Floats:
    totals = amounts.sum(axis=1, keepdims=True)
    return amounts / np.where(totals, totals, 1)
