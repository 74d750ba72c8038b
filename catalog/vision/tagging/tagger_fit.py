"""Fits the shop's tagger and stores it for every process."""

import hashlib
import itertools
from collections import Counter

import numpy as np
from django.db import transaction

from catalog.attributes import ITEMS
from catalog.language import Lexicon
from catalog.vision.encoder import encode_prompts
from catalog.vision.model_files import model_files
from catalog.vision.models import TAGGER, TaggerFit
from catalog.vision.tagging.examples import Examples, gather_examples
from catalog.vision.tagging.head_fit import fit_head
from catalog.vision.tagging.heads import Prompts, likeness
from catalog.vision.tagging.tagger import SURE, TAGGED, Tagger
from catalog.vision.tagging.value_prompts import HEAD_STARTS, SHARPNESS, head_start, prompts_for
from catalog.vision.vectors import current_vectors
from catalog.vocabulary import current_lexicon
from core.arrays import Floats, Mask
from core.progress import Listener
from core.versions import bump

MOST_VALUES = 200  # an attribute's commonest; some shops have thousands of trade colours

Wordings = dict[str, list[str]]  # each value's prompts


def refit_tagger(*, progress: Listener) -> None:
    """Does nothing unless the model, the vocabulary or the labels have changed."""
    examples, lexicon = gather_examples(current_vectors()), current_lexicon()
    styles = _values("style", examples, lexicon)
    style_items = _items_of_styles(styles, examples, lexicon)
    wordings = {name: _wordings(name, examples, lexicon) for name in TAGGED if name != "item"}
    wordings["item"] = _item_wordings(wordings["style"], style_items)
    inputs = (
        repr((wordings, HEAD_STARTS, SHARPNESS, examples.labels)).encode()
        + examples.photos.tobytes()
    )
    identity = {"model": model_files().key, "inputs": hashlib.sha256(inputs).hexdigest()}
    if TaggerFit.objects.filter(**identity).exists():
        return
    tagger, report = _fit(examples, wordings, style_items, progress)
    with transaction.atomic():
        fitted = identity | {"arrays": tagger.to_bytes(), "report": report}
        TaggerFit.objects.update_or_create(pk=1, defaults=fitted)
        bump(TAGGER)


def _fit(
    examples: Examples, wordings: dict[str, Wordings], style_items: Mask, progress: Listener
) -> tuple[Tagger, list[dict[str, object]]]:
    width = encode_prompts(wordings["item"]["Top"]).shape[1]
    photos = examples.photos.reshape(len(examples.labels), width)
    kernel = likeness(photos, photos)
    heads, held_out, tables = {}, {}, {}
    for done, name in enumerate(name for name in TAGGED if wordings[name]):
        progress("Learning the shop’s attributes", done, len(TAGGED))
        values = list(wordings[name])
        tables[name] = examples.table(name, values)
        heads[name], held_out[name] = fit_head(
            values=values,
            prompts=_encode(name, wordings[name]),
            sharpness=SHARPNESS[name],
            photos=photos,
            kernel=kernel,
            labels=tables[name],
            products=examples.products,
        )
    tagger = Tagger(photos, heads, style_items)
    chances = tagger.agree(held_out)
    return tagger, [_check(name, chances[name], tables[name]) for name in heads]


def _check(attribute: str, chances: Floats, labels: Floats) -> dict[str, object]:
    """How the guesses for labelled garments went while their labels were hidden."""
    labelled = labels.any(axis=1)
    right = labels[np.arange(len(labels)), chances.argmax(axis=1)] > 0
    sure = labelled & (chances.max(axis=1) >= SURE)
    return {
        "attribute": attribute,
        "labelled": int(labelled.sum()),
        "right": int(right.sum()),
        "sure": int(sure.sum()),
        "sure_and_right": int((sure & right).sum()),
    }


def _values(attribute: str, examples: Examples, lexicon: Lexicon) -> list[str]:
    counts = examples.counts(attribute)
    values = dict.fromkeys([*lexicon.values(attribute), *counts])
    return sorted(values, key=lambda value: -counts[value])[:MOST_VALUES]


def _wordings(attribute: str, examples: Examples, lexicon: Lexicon) -> Wordings:
    return {value: prompts_for(attribute, value) for value in _values(attribute, examples, lexicon)}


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


def _encode(attribute: str, wordings: Wordings) -> Prompts:
    sizes = [len(prompts) for prompts in wordings.values()]
    vectors = encode_prompts(list(itertools.chain(*wordings.values())))
    head_starts = np.array([head_start(attribute, value) for value in wordings], np.float32)
    return Prompts(vectors, np.cumsum([0, *sizes[:-1]]), head_starts)
