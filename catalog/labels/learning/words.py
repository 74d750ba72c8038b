"""What the shop says about its garments: their names, descriptions and attributes."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from string import digits

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from catalog.language.spelling import stem
from core.arrays import Floats, Mask

_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
_NO_DIGITS = str.maketrans(digits, " " * 10)  # Article numbers would each be a token to read.
_EMPTY = """a about all also an and any anything are as at avoid be but by can clothes clothing
    day described do for from garment has have in into is it its length like look made more never
    no not nothing of often on one or our out photo piece rarely s shade shape show so some style
    than that the their them these they thing this to too up very wear we when which will with
    without worn you your"""
_EMPTY_WORDS = {stem(word) for word in _EMPTY.split()}

BEST_MATCH = 3.5  # standard deviations
NAME_WEIGHT = 2.5  # against 1 for a word of the description


def _key(word: str) -> str:
    key = stem(word.replace("-", ""))
    return "" if key in _EMPTY_WORDS else key


def words_of(text: str) -> dict[str, str]:
    """Each word that says something, as its stem -> a spelling. "T-shirts" is one word."""
    spellings = _WORD.findall(text.lower())
    words = dict(zip(map(_key, spellings), spellings, strict=True))
    words.pop("", None)
    return words


@dataclass(frozen=True, eq=False)
class Words:
    """Which words each of some texts has."""

    columns: dict[str, int]  # stem -> column
    spellings: list[str]
    held: sparse.csr_array  # texts x words, 1 where the text has the word
    rarity: Floats  # inverse document frequency

    def weighted(self) -> sparse.csr_array:
        """Unit rows in which rare words count for more. A word in one text alone links nothing."""
        weights = self.held * (self.rarity * (self.held.sum(axis=0) > 1))
        lengths = np.sqrt((weights * weights).sum(axis=1))
        return sparse.csr_array(weights * (1 / np.maximum(lengths, 1e-6))[:, None])

    def having(self, stems: Collection[str]) -> Mask:
        """Which texts have all of these, if there are any."""
        wanted = np.zeros(len(self.columns), np.float32)
        wanted[[self.columns[word] for word in stems if word in self.columns]] = 1
        return self.held @ wanted == max(len(stems), 1)

    def match(self, wanted: Mapping[str, float], name: Collection[str] = ()) -> Floats:
        """How well each text has these weighted stems, in standard deviations of all the texts.

        A word lifts a text by no more than its weight, so one chance word is never conclusive.
        A name counts only where all of its words are: warm socks are not for Warm Weather.
        """
        weights = np.zeros(len(self.columns), np.float32)
        for word in (wanted.keys() - name) & self.columns.keys():
            weights[self.columns[word]] = wanted[word]
        has_name = self.having(name)
        named = np.float32(NAME_WEIGHT) * has_name
        name_rarity = np.float32(_rarity(has_name.sum(), len(named)))
        evidence = self.held @ (weights * self.rarity) + named * name_rarity
        if not evidence.any():
            return evidence
        relative = (evidence - evidence.mean()) / (evidence.std() + 1e-6)
        most = self.held @ weights.clip(0) + named
        return np.minimum(relative, most).clip(-BEST_MATCH, BEST_MATCH)


def read_words(texts: Sequence[str]) -> Words:
    """Texts are split at spaces, which is quick, and only each distinct token is read for words."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    tokens = [list(map(numbers.__getitem__, text.translate(_NO_DIGITS).split())) for text in texts]
    found = [words_of(token) for token in numbers]
    spellings = {word: spelling for words in reversed(found) for word, spelling in words.items()}
    columns = {word: column for column, word in enumerate(spellings)}
    in_tokens = _holding([[columns[word] for word in words] for words in found], len(columns))
    held = (_holding(tokens, len(numbers)) @ in_tokens).sign()
    rarity = _rarity(held.sum(axis=0), len(texts))
    return Words(columns, list(spellings.values()), held, rarity.astype(np.float32))


def _rarity(holders: ArrayLike, texts: int) -> Floats:
    return 1 + np.log((1 + texts) / np.add(holders, 1))


def _holding(rows: Sequence[Sequence[int]], width: int) -> sparse.csr_array:
    indices = np.fromiter(chain.from_iterable(rows), np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    ones = np.ones(len(indices), np.float32)
    return sparse.csr_array((ones, indices, starts), shape=(len(rows), width))
