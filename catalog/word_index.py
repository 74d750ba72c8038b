"""Which garments have a word or a phrase in their name or their own description.

Reading descriptions is slow, so the index is kept in a file that processes share, and only the
garments whose words have changed are read again.
"""

import hashlib
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from django.conf import settings
from filelock import FileLock

from catalog import language
from catalog.language import hints
from catalog.language.index_terms import TermReader, code_of
from catalog.language.lexicon import Phrase, phrases
from catalog.language.own_words import BREAK
from catalog.language.spelling import root
from catalog.models import WORDS, Garment
from core.arrays import Indices
from core.versions import cached_on

_PARTS = {root(part) for (part,) in phrases(hints.PARTS)}


@dataclass(frozen=True, eq=False)
class WordIndex:
    """Every garment's terms, one garment after another, in order of id."""

    ids: Indices
    checksums: Indices  # of the text that was read
    ends: Indices  # where each garment's terms end
    codes: np.ndarray

    def with_term(self, term: str) -> Indices:
        return self.with_phrase((term,))

    def with_phrase(self, phrase: Phrase) -> Indices:
        """The ids of the garments that have these terms in a row, perhaps repeated."""
        places = np.flatnonzero(self.codes == code_of(phrase[0]))
        for term in phrase[1:]:
            if term in _PARTS:  # One word may come between: "long raglan sleeves".
                places = np.concatenate([places, places[self._after(places) != code_of(BREAK)] + 1])
            places = places[self._after(places) == code_of(term)] + 1
        return self.ids[np.searchsorted(self.ends, places, side="right")]

    def with_any(self, phrases: Iterable[Phrase]) -> Indices:
        return np.concatenate([self.ids[:0], *map(self.with_phrase, phrases)])

    def _after(self, places: Indices) -> np.ndarray:
        return self.codes.take(places + 1, mode="clip")


@cached_on(WORDS)
def current_word_index() -> WordIndex:
    path = settings.DATA_DIR / "cache" / f"words-{_reading_rules()}.npz"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("words.lock")):
        kept = _load(path)
        index = _updated(kept)
        if not (
            np.array_equal(index.ids, kept.ids) and np.array_equal(index.checksums, kept.checksums)
        ):
            _save(index, path)
    return index


def _updated(kept: WordIndex) -> WordIndex:
    reader = TermReader()
    ends = kept.ends.tolist()
    spans = dict(zip(kept.checksums.tolist(), map(slice, [0, *ends], ends), strict=False))
    ids, checksums, ends, codes = [], [], [], array("I")
    for pk, name, description, brand in _texts():
        checksum = _checksum(f"{name}\0{description}\0{brand}")
        if span := spans.get(checksum):
            codes.frombytes(kept.codes[span].tobytes())
        else:
            codes.extend(reader.codes(name=name, description=description, brand=brand))
        ids.append(pk)
        checksums.append(checksum)
        ends.append(len(codes))
    numbers = (np.array(column, np.int64) for column in (ids, checksums, ends))
    return WordIndex(*numbers, codes=np.array(codes, np.uint32))  # type: ignore[misc]


def _texts() -> Iterator[tuple[int, str, str, str]]:
    texts = Garment.objects.order_by("pk").values_list("pk", "name", "description", "brand")
    return texts.iterator(2000)


def _checksum(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


def _load(path: Path) -> WordIndex:
    if not path.exists():
        none = np.zeros(0, np.int64)
        return WordIndex(none, none, none, np.zeros(0, np.uint32))
    with np.load(path) as arrays:
        return WordIndex(**arrays)


def _save(index: WordIndex, path: Path) -> None:
    for stale in path.parent.glob("words-*"):
        stale.unlink()
    draft = path.with_suffix(".draft.npz")
    np.savez(draft, **vars(index))
    draft.replace(path)


@cache
def _reading_rules() -> str:
    """A digest of the code that reads words, so that an upgrade reads them all again."""
    sources = sorted(Path(language.__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
