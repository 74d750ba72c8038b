"""The words of garments' names and descriptions, as a matrix."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from core.arrays import Floats, Indices

# A description says first what the garment is. More words rank no better, and score more slowly.
MOST_WORDS = 12
_NAME_WEIGHT = 2

_WORD = re.compile(r"[^\W\d_]{3,}")
_EMPTY_WORDS = frozenset(
    """about all also and any are because been both but can could each features featuring for from
    garment has have here how into item its just made more most not off one only other our out over
    own product some such than that the their them then there these they this those through too two
    under very was well were what when where which while who will with without would you your
    """.split()  # noqa: SIM905
)
_ENTRY = np.dtype([("word", np.uint32), ("weight", np.float32)])


@dataclass(frozen=True, eq=False)
class Wording:
    """Garments that are worded alike, such as the colours of one product, share a row."""

    matrix: sparse.csr_array  # (wordings, words); a row's words share one unit of evidence
    row_of: Indices  # for each garment

    @cached_property
    def shares(self) -> Floats:
        """Each word's share of the catalogue's words."""
        totals = np.bincount(self.row_of, minlength=self.matrix.shape[0]) @ self.matrix
        return (totals / max(totals.sum(), 1)).astype(np.float32)

    def shared_words(self, garments: Indices, others: Indices) -> Indices:
        """How many words each garment has in common with the garment beside it."""
        ones, twos = (self.matrix[self.row_of[rows]] for rows in (garments, others))
        return np.diff(ones.multiply(twos).indptr)


def wording_of(packed: Iterable[bytes]) -> Wording:
    """From what `pack_words` gave for each garment."""
    distinct: dict[bytes, int] = {}
    row_of = [distinct.setdefault(words, len(distinct)) for words in packed]
    entries = np.frombuffer(b"".join(distinct), _ENTRY)
    words, columns = np.unique(entries["word"], return_inverse=True)
    starts = np.cumsum([0, *map(len, distinct)]) // _ENTRY.itemsize
    parts = entries["weight"].copy(), columns.astype(np.int32), starts.astype(np.int32)
    matrix = sparse.csr_array(parts, shape=(len(distinct), len(words)))
    matrix.sum_duplicates()
    return Wording(matrix, np.array(row_of, np.intp))


def pack_words(name: str, description: str, colour: str) -> bytes:
    """Each word's hash and weight, packed. The colour is left out, since it is an attribute."""
    named, described, colours = (_WORD.findall(t.casefold()) for t in (name, description, colour))
    words = [w for w in dict.fromkeys(named + described) if not (w in _EMPTY_WORDS or w in colours)]
    weights = {word: _NAME_WEIGHT if word in named else 1 for word in words[:MOST_WORDS]}
    total = sum(weights.values())
    entries = [(zlib.crc32(word.encode()), weight / total) for word, weight in weights.items()]
    return np.array(entries, _ENTRY).tobytes()
