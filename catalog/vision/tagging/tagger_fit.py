"""Fits a tagger to the shop's vocabulary and labels."""

import itertools
from collections import Counter
from dataclasses import replace

import numpy as np

from catalog.attributes import ITEMS
from catalog.language import Lexicon
from catalog.vision.encoder import encode_prompts
from catalog.vision.tagging.examples import Examples
from catalog.vision.tagging.fill_rule import are_right, prove
from catalog.vision.tagging.heads import Prompts, likeness
from catalog.vision.tagging.subject_prompts import (
    GARMENT_HEAD_START,
    garment_prompts,
    other_prompts,
)
from catalog.vision.tagging.tagger import TAGGED, Tagger
from catalog.vision.tagging.value_prompts import SHARPNESS, head_start, prompts_for
from core.arrays import Floats, Mask
from core.progress import Listener

MOST_VALUES = 200  # an attribute's commonest; some shops have thousands of trade colours

Wordings = dict[str, list[str]]  # each value's prompts
Report = list[dict[str, object]]  # for each attribute, how it did on labels hidden from it


def values_to_learn(examples: Examples, lexicon: Lexicon) -> dict[str, list[str]]:
    return {name: _values(name, examples, lexicon) for name in TAGGED} | {"item": list(ITEMS)}


def fit_tagger(
    examples: Examples, values: dict[str, list[str]], lexicon: Lexicon, progress: Listener
) -> tuple[Tagger, Report]:
    from catalog.vision.tagging.head_fit import fit_head  # Only this needs scikit-learn.

    style_items = _items_of_styles(values["style"], examples, lexicon)
    wordings = {name: _wordings(name, values[name]) for name in TAGGED if name != "item"}
    wordings["item"] = _item_wordings(wordings["style"], style_items)
    width = encode_prompts(wordings["item"]["Top"]).shape[1]
    photos, products = examples.photos().reshape(-1, width), examples.products()
    kernel = likeness(photos, photos)
    heads, held_out, tables = {}, {}, {}
    for done, name in enumerate(name for name in TAGGED if wordings[name]):
        progress("Learning the shop’s attributes", done, len(TAGGED))
        tables[name] = examples.table(name, values[name])
        heads[name], held_out[name] = fit_head(
            values=values[name],
            prompts=_encode_values(name, wordings[name]),
            sharpness=SHARPNESS[name],
            photos=photos,
            kernel=kernel,
            labels=tables[name],
            products=products,
        )
    tagger = Tagger(photos, heads, style_items, _encode_subjects())
    kernel[products[:, None] == products] = 0
    return _prove(tagger, tagger.agree(held_out), tables, kernel)


def _prove(
    tagger: Tagger, chances: dict[str, Floats], labels: dict[str, Floats], likeness: Floats
) -> tuple[Tagger, Report]:
    """Judge the guesses that were made for each example while its product was hidden."""
    proofs = {n: prove(chances=chances[n], labels=labels[n], likeness=likeness) for n in labels}
    tagger = replace(tagger, proofs=proofs)
    report: Report = []
    for name, sure in tagger.are_sure(tagger.examples, chances, likeness).items():
        labelled, right = labels[name].any(axis=1), are_right(chances[name], labels[name])
        report.append(
            {
                "attribute": name,
                "labelled": int(labelled.sum()),
                "right": int(right.sum()),
                "sure": int((sure & labelled).sum()),
                "sure_and_right": int((sure & right).sum()),
            }
        )
    return tagger, report


def _values(attribute: str, examples: Examples, lexicon: Lexicon) -> list[str]:
    counts = examples.counts(attribute)
    values = dict.fromkeys([*lexicon.values(attribute), *counts])
    return sorted(values, key=lambda value: -counts[value])[:MOST_VALUES]


def _wordings(attribute: str, values: list[str]) -> Wordings:
    return {value: prompts_for(attribute, value) for value in values}


def _item_wordings(styles: Wordings, style_items: Mask) -> Wordings:
    """Nobody photographs "a bottom", so an item is put in the words of its styles."""
    is_specific = style_items.sum(axis=1) == 1
    return {
        item: [*itertools.chain(*itertools.compress(styles.values(), belongs & is_specific))]
        or prompts_for("style", item)
        for item, belongs in zip(ITEMS, style_items.T, strict=True)
    }


def _items_of_styles(styles: list[str], examples: Examples, lexicon: Lexicon) -> Mask:
    """A style is the item that the shop usually makes it, else the vocabulary's, else any."""
    pairs = Counter(
        pair
        for labels in examples.labels
        for pair in itertools.product(labels.get("style", ()), labels.get("item", ()))
    )
    pairs.update((style, lexicon.item_of(style) or "") for style in styles)
    votes = np.array([[pairs[style, item] for item in ITEMS] for style in styles])
    return votes == votes.max(axis=1, keepdims=True)


def _encode_values(attribute: str, wordings: Wordings) -> Prompts:
    return _encode(list(wordings.values()), [head_start(attribute, value) for value in wordings])


def _encode_subjects() -> Prompts:
    return _encode([garment_prompts(), other_prompts()], [GARMENT_HEAD_START, 0])


def _encode(groups: list[list[str]], head_starts: list[float]) -> Prompts:
    vectors = encode_prompts(list(itertools.chain(*groups)))
    starts = np.cumsum([0, *map(len, groups[:-1])])
    return Prompts(vectors, starts, np.array(head_starts, np.float32))
