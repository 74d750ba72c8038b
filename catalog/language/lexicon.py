"""Look values up in a vocabulary, and find its words in a text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from catalog.language import hints
from catalog.language.spelling import TOKEN, root, spelling_key, stem, stems
from catalog.language.starter_terms import STARTER_TERMS, STYLE_ITEMS, TermEntry

Phrase = tuple[str, ...]
Meanings = dict[str, str]  # attribute -> value
Match = tuple[int, int, Meanings]  # first token, token after the last
# Word -> what the phrase so far means, if it is one, and the words that can follow.
Tree = dict[str, tuple[Meanings | None, "Tree"]]

_END = " "  # no token


class Mention(NamedTuple):
    """A value named by `text[start:end]`."""

    attribute: str
    value: str
    start: int
    end: int


def phrases(listing: str) -> set[Phrase]:
    return {tuple(stems(" ".join(phrase.split()))) for phrase in listing.split(",") if phrase}


_PARTS = {word for (word,) in phrases(hints.PARTS)}
_NOT_THE_GARMENT = {word for (word,) in phrases(hints.NOT_THE_GARMENT)}
_CELL_ONLY = {attribute: phrases(words) for attribute, words in hints.CELL_ONLY.items()}
_PLACEHOLDERS = phrases(hints.PLACEHOLDERS)


def _is_telling(attribute: str, phrase: Phrase) -> bool:
    """Whether a value's spelling means that value in a sentence too."""
    is_everyday = phrase in _PLACEHOLDERS or phrase in _CELL_ONLY.get(attribute, ())
    return any(map(str.isalpha, phrase)) and not is_everyday


class Lexicon:
    """An unchanging view of a vocabulary, given as (attribute, name, synonyms) entries."""

    def __init__(self, entries: Iterable[tuple[str, str, Sequence[str]]] = STARTER_TERMS) -> None:
        self.entries = [TermEntry(*entry) for entry in entries]
        # Names come last, so that a value is never rewritten by another's synonym.
        self._spellings = [
            *((attr, word, name) for attr, name, synonyms in self.entries for word in synonyms),
            *((attr, name, name) for attr, name, _ in self.entries),
        ]
        self._names = {(attr, spelling_key(word)): name for attr, word, name in self._spellings}
        self._exact = {(attr, name) for attr, name, _ in self.entries}
        self._items: dict[str, str | None] = {}

    def values(self, attribute: str) -> list[str]:
        return [entry.name for entry in self.entries if entry.attribute == attribute]

    def canonical(self, attribute: str, text: str) -> str | None:
        """The value that the whole of `text` spells, if the vocabulary has it."""
        if (attribute, text) in self._exact:
            return text
        return self._names.get((attribute, spelling_key(text)))

    def item_of(self, style: str) -> str | None:
        """The item that a style belongs to. A shop's own style goes by its last garment word."""
        if style not in self._items:
            self._items[style] = self._find_item(style)
        return self._items[style]

    def find(self, text: str) -> list[Mention]:
        """The values that a text names, in order, on whole words, the longest phrase winning."""
        tokens = list(TOKEN.finditer(text))
        return [
            Mention(attribute, value, tokens[first].start(), tokens[after - 1].end())
            for first, after, meanings in self.match([stem(token[0].lower()) for token in tokens])
            for attribute, value in meanings.items()
            if attribute != hints.AUDIENCE
        ]

    def match(self, words: list[str]) -> list[Match]:
        """`find` on stemmed tokens: one lookup a token, however large the vocabulary."""
        tree, words = self._tree, [*words, _END]
        matches = []
        after = 0
        for first in [index for index, word in enumerate(words) if word in tree]:
            if first < after:
                continue
            after, meanings = self.longest(words, first)
            # A part that heads a line of its own describes nothing: "100% wool Lining: silk".
            if not meanings or (words[after] in _PARTS and words[after + 1] != ":"):
                continue
            if "style" not in meanings or words[after] not in _NOT_THE_GARMENT:
                matches.append((first, after, meanings))
        return matches

    def longest(self, words: list[str], first: int) -> tuple[int, Meanings]:
        """Where the longest phrase that starts at `first` ends, and what it means."""
        longest: tuple[int, Meanings] = (first, {})
        position, branch = first, self._tree
        while position < len(words) and words[position] in branch:
            meanings, branch = branch[words[position]]
            position += 1
            if meanings is not None:
                longest = (position, meanings)
        return longest

    def in_another_form(self, word: str) -> Meanings:
        """The keyword or material that a stem is a form of: "stripey", "flowery", "woolly"."""
        return self._by_root.get(root(word), {})

    def spellings(self, attribute: str, name: str) -> list[str]:
        """A value's name and synonyms."""
        known = (text for a, text, value in self._spellings if (a, value) == (attribute, name))
        return [name, *known]

    def spellings_in_prose(self, attribute: str, name: str) -> list[str]:
        """The words that mean this value in a sentence, its hints included."""
        hinted = (text for a, text, value in self._hints() if (a, value) == (attribute, name))
        found = (*self.spellings(attribute, name), *hinted)
        return [text for text in found if _is_telling(attribute, tuple(stems(text)))]

    @cached_property
    def _by_root(self) -> dict[str, Meanings]:
        return {
            root(word): {attribute: meanings[attribute]}
            for word, (meanings, _) in self._tree.items()
            for attribute in ("keyword", "material")
            if meanings and attribute in meanings
        }

    @cached_property
    def _tree(self) -> Tree:
        tree: Tree = {}
        for (*start, last), meanings in self._meanings().items():
            branch = tree
            for word in start:
                branch = branch.setdefault(word, (None, {}))[1]
            branch[last] = (meanings, branch.get(last, (None, {}))[1])
        return tree

    def _meanings(self) -> dict[Phrase, Meanings]:
        meanings: dict[Phrase, Meanings] = {decoy: {} for decoy in phrases(hints.DECOYS)}
        for attribute, text, value in (*self._hints(), *self._spellings):
            phrase = tuple(stems(text))
            if _is_telling(attribute, phrase):
                for spelling in (phrase, ("".join(phrase),)):
                    meanings.setdefault(spelling, {})[attribute] = value
        return meanings

    def _hints(self) -> Iterator[tuple[str, str, str]]:
        for attribute, name, words in hints.HINTS:
            value = name if attribute == hints.AUDIENCE else self.canonical(attribute, name)
            if value:
                yield from ((attribute, word, value) for word in words)

    def _find_item(self, style: str) -> str | None:
        # Its synonyms hold a renamed style's old name.
        synonyms = (e.synonyms for e in self.entries if (e.attribute, e.name) == ("style", style))
        for spelling in (style, *next(synonyms, ())):
            if name := STARTER.canonical("style", spelling):
                return STYLE_ITEMS[name]
            for mention in reversed(STARTER.find(spelling)):
                if mention.attribute == "style":
                    return STYLE_ITEMS[mention.value]
                if mention.attribute == "item":
                    return mention.value
        return None


STARTER = Lexicon()
