"""A label's name and description as a classifier that needs no examples."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from catalog.labels.learning.appearance import unit
from catalog.labels.learning.features import Features
from catalog.labels.learning.words import words_of
from catalog.language.requests import split_denials
from core.arrays import Floats

Encode = Callable[[Sequence[str]], Floats]

NAME_PROMPTS = ("{} clothing", "a photo of {} style clothing", "a {} outfit")
MOST_SENTENCES = 12  # that the encoder reads
DENIAL = -0.5
# Sentences written from the examples repeat evidence that the classifier already has.
ECHO = 0.15
WORDS_BESIDE_PHOTO = 0.3

_SENTENCE_END = re.compile(r"[.!?;](?:\s+|$)|\n")


@dataclass(frozen=True, eq=False)
class Meaning:
    direction: Floats  # among photos; its length, up to 1, is how much it has to say
    words: dict[str, float]  # stem -> weight
    name: frozenset[str]  # stems


def sentences_of(text: str) -> list[str]:
    return [sentence for part in _SENTENCE_END.split(text) if (sentence := part.strip())]


def read_meaning(
    *, name: str, description: str, written: str, encode: Encode, neutral: Floats
) -> Meaning:
    """`neutral` is the text vector of clothing in general, which every description is set against.

    `written` is the part of the description that came from the examples.
    The encoder reads "no florals" as florals, so what is denied is counted against.
    """
    echoes = set(sentences_of(written))
    clauses: dict[float, list[str]] = defaultdict(list)
    for sentence in sentences_of(description):
        weight = ECHO if sentence in echoes else 1
        for sign, clause in zip((1, DENIAL), split_denials(sentence), strict=True):
            if words_of(clause):
                clauses[sign * weight].append(clause.strip(" ,"))

    def pull(prompts: Sequence[str]) -> Floats:
        return unit(unit(encode(prompts[:MOST_SENTENCES]).mean(axis=0)) - neutral)

    direction = np.zeros_like(neutral)
    if words_of(name):
        direction = pull([prompt.format(name) for prompt in NAME_PROMPTS])
    words: dict[str, float] = {}
    for weight in sorted(clauses, key=abs):
        direction = direction + weight * pull(clauses[weight])
        words |= dict.fromkeys(words_of(" ".join(clauses[weight])), weight)
    direction = direction / max(float(np.linalg.norm(direction)), 1)
    return Meaning(direction, words, frozenset(words_of(name)))


def match_meanings(features: Features, meanings: Sequence[Meaning]) -> Floats:
    """Garments x meanings: how well photo and words fit, in standard deviations."""
    directions = np.array([meaning.direction for meaning in meanings])
    by_photo = features.appearance.match(directions)
    by_words = np.column_stack([features.words.match(m.words, m.name) for m in meanings])
    sees = features.appearance.known[:, None] & directions.any(axis=1)
    return by_photo + np.where(sees, WORDS_BESIDE_PHOTO, 1).astype(np.float32) * by_words
