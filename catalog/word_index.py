"""Which garments have a word or a phrase in their name or their own description.

Reading descriptions is slow, so the index is kept in a file that processes share, and only the
garments whose words have changed are read again.
"""

import hashlib
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from django.conf import settings
from filelock import FileLock

from catalog import language
from catalog.garment_table import GarmentTable, loaded_ids, read_garments
from catalog.language import hints
from catalog.language.index_terms import TermReader, code_of
from catalog.language.lexicon import Phrase, phrases
from catalog.language.own_words import BREAK
from catalog.language.spelling import root
from catalog.models import DETAILS, WORDS
from core.arrays import Indices
from core.disk import writing_whole
from core.memory import remember_last
from core.versions import cached_on

_PARTS = {root(part) for (part,) in phrases(hints.PARTS)}
_TEXT = ("name", "description", "brand")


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


@cached_on(WORDS, DETAILS)
def current_word_index() -> WordIndex:
    ids = loaded_ids()
    return _shared_index(ids, _checksums.entries(ids))


@remember_last
def _shared_index(ids: Indices, checksums: Indices) -> WordIndex:
    path = settings.DATA_DIR / "cache" / f"words-{_reading_rules()}.npz"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name("words.lock")):
        index = _load(path)
        if not (np.array_equal(index.ids, ids) and np.array_equal(index.checksums, checksums)):
            _save(index := _updated(index, ids, checksums), path)
    return index


def _updated(kept: WordIndex, ids: Indices, checksums: Indices) -> WordIndex:
    ends, kept_codes = kept.ends.tolist(), kept.codes.data
    spans = map(kept_codes.__getitem__, map(slice, [0, *ends], ends))
    codes = dict(zip(kept.checksums.tolist(), spans, strict=True))
    checksums, reader = checksums.copy(), TermReader()
    for rows in read_garments(ids[~np.isin(checksums, kept.checksums)], _TEXT):
        for pk, name, description, brand in rows:
            # The words may have changed again since their checksum was taken.
            checksums[ids.searchsorted(pk)] = checksum = _checksum(name, description, brand)
            read = reader.codes(name=name, description=description, brand=brand)
            codes[checksum] = memoryview(array("I", read))
    parts = [codes.get(checksum, b"") for checksum in checksums.tolist()]
    joined = np.frombuffer(b"".join(parts), np.uint32)
    return WordIndex(ids, checksums, np.cumsum(list(map(len, parts)), dtype=np.int64), joined)


def _checksum(*texts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\0".join(texts).encode(), digest_size=7).digest())


_checksums = GarmentTable(
    versions=[WORDS], fields=_TEXT, convert=_checksum, dtype=np.int64, blank=0
)


def _load(path: Path) -> WordIndex:
    if not path.exists():
        none = np.zeros(0, np.int64)
        return WordIndex(none, none, none, np.zeros(0, np.uint32))
    with np.load(path) as arrays:
        return WordIndex(**arrays)


def _save(index: WordIndex, path: Path) -> None:
    for stale in path.parent.glob("words-*"):
        stale.unlink()
    with writing_whole(path) as file:
        np.savez(file, **vars(index))


@cache
def _reading_rules() -> str:
    """A digest of the code that reads words, so that an upgrade reads them all again."""
    sources = sorted(Path(language.__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
