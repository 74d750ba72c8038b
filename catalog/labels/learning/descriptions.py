"""Put into words what sets a label's examples apart."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from catalog.labels.learning.features import Features
from catalog.labels.learning.meaning import sentences_of
from catalog.labels.learning.style_traits import TRAITS
from catalog.labels.learning.words import words_of
from core.arrays import Floats, Indices

FEWEST_EXAMPLES = 2
MOST_NAMED = 4
CATALOGUE_COUNTS_AS = 4  # garments that do not fit
LEAST_GAP = 0.25  # between two shares
LEAST_TRAIT_GAP = 0.5  # standard deviations
LEAST_SIGNIFICANCE = 2  # standard errors

_PHRASES = {
    "brand": "by {}",
    "fit": "{} fit",
    "length": "{} length",
    "sleeve": "{} sleeves",
    "occasion": "{} wear",
}
_WHOLE_PHRASES = {
    ("gender", "Female"): "womenswear",
    ("gender", "Male"): "menswear",
    ("sleeve", "Sleeveless"): "sleeveless",
    ("keyword", "Solid"): "plain",
}


def describe_examples(features: Features, *, fitting: Indices, unfitting: Indices) -> str:
    """Sentences about photos, attributes and words, or "" while nothing stands out."""
    if len(fitting) < FEWEST_EXAMPLES:
        return ""
    phrases = [_phrase(*value) for value in features.value_names]
    gaps = _share_gaps(features.values > 0, fitting, unfitting)
    often, rarely = _strongest(phrases, gaps), _strongest(phrases, -gaps)[:2]

    word_gaps = _share_gaps(features.words.held, fitting, unfitting)
    for word in words_of(" ".join(name for _, name in features.value_names)):
        if word in features.words.columns:
            word_gaps[features.words.columns[word]] = 0
    words = [f"“{word}”" for word in _strongest(features.words.spellings, word_gaps)[:3]]

    sentences = [
        ("Photos show", _strongest(TRAITS, _trait_gaps(features, fitting, unfitting)), "and"),
        ("Often", often, "or"),
        ("Described as", words, "or"),
        ("Rarely", rarely, "or"),
    ]
    return " ".join(f"{start} {_list(parts, last)}." for start, parts, last in sentences if parts)


def without_written(description: str, written: str) -> str:
    """A description less the sentences of `written` that it still has word for word."""
    for sentence in sentences_of(written):
        description = "".join(description.rsplit(f"{sentence}.", 1))
    return re.sub(" {2,}", " ", description).strip()


def own_words(description: str, written: str) -> str:
    """A description less any sentence that may have come, even edited, from `written`."""
    borrowed = words_of(written).keys()

    def is_own(sentence: str) -> bool:
        words = words_of(sentence).keys()
        return 2 * len(words & borrowed) < len(words)

    return " ".join(f"{sentence}." for sentence in sentences_of(description) if is_own(sentence))


def _share_gaps(held: sparse.csr_array, fitting: Indices, unfitting: Indices) -> Floats:
    """How much commoner each column is among the fitting garments; 0 where it could be chance."""
    count = held[fitting].sum(axis=0)
    usual = held.sum(axis=0) / held.shape[0]
    others = held[unfitting].sum(axis=0) + CATALOGUE_COUNTS_AS * usual
    others /= len(unfitting) + CATALOGUE_COUNTS_AS
    gaps = count / len(fitting) - others
    error = np.sqrt(others * (1 - others) / len(fitting))
    is_clear = (np.abs(gaps) >= LEAST_GAP) & (np.abs(gaps) >= LEAST_SIGNIFICANCE * error)
    is_true = np.where(gaps > 0, count >= FEWEST_EXAMPLES, 10 * count <= len(fitting))
    return gaps * (is_clear & is_true)


def _trait_gaps(features: Features, fitting: Indices, unfitting: Indices) -> Floats:
    shown, others = (features.appearance.take(rows).traits() for rows in (fitting, unfitting))
    if len(shown) < FEWEST_EXAMPLES:
        return np.zeros(0)
    means = shown.mean(axis=0)
    gaps = means - others.sum(axis=0) / (len(others) + CATALOGUE_COUNTS_AS)
    least = max(LEAST_TRAIT_GAP, LEAST_SIGNIFICANCE / len(shown) ** 0.5)
    return gaps * ((gaps >= least) & (means >= LEAST_TRAIT_GAP))


def _strongest(names: Sequence[str], gaps: Floats) -> list[str]:
    columns = np.flatnonzero(gaps > 0)
    ranked = columns[np.argsort(-gaps[columns], kind="stable")]
    return list(dict.fromkeys(names[column] for column in ranked))[:MOST_NAMED]


def _phrase(attribute: str, value: str) -> str:
    spelt = value if attribute == "brand" else value.lower()
    pattern = "{}" if attribute in spelt else _PHRASES.get(attribute, "{}")
    return _WHOLE_PHRASES.get((attribute, value), pattern.format(spelt))


def _list(parts: Sequence[str], conjunction: str) -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
