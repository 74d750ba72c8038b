"""Read a garment's attributes from its name, category, tags and description."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

from catalog.attributes import ITEMS, join_values, split_values
from catalog.language import hints
from catalog.language.hints import ADULT, AUDIENCE, CHILDREN, NOT_CLOTHING
from catalog.language.lexicon import Lexicon, Match, Meanings, phrases
from catalog.language.materials import main_materials, without_parts
from catalog.language.own_words import without_advice
from catalog.language.spelling import stems

_DESCRIPTION_CHARACTERS = 1500
_OPENING_WORDS = 30
_OPENING_CHARACTERS = 250  # enough for those words

# In a name, what follows is an extra: "Dress with belt".
_EXTRAS = {"with", "for", "featuring", "in", "by"}
_MEASURE = re.compile(r"\d ?(?:ml|fl\.? ?oz)\b", re.I)
_SENTENCE_ENDS = {".", "!", "?"}
# These give way to a more exact word beside them: a "blazer jacket" is a blazer.
_BROAD_STYLES = {"Top", "Jacket", "Coat", "Trousers", "Shoes", "Bag", "Sweatshirt", "Jumper"}
_OTHER_DEPARTMENTS = phrases(hints.OTHER_DEPARTMENTS)
_SEVERAL_VALUES = ("colour", "keyword")
_SAFE_ANYWHERE = frozenset({"fit", "keyword", "sleeve", "material"})
_SAFE_IN_OPENING = frozenset({"colour", "length", "gender", "occasion"})
_DESCRIBING = _SAFE_ANYWHERE | _SAFE_IN_OPENING
_IN_DESCRIPTIONS = _DESCRIBING | {"style", "item"}
_NOT_FOR = {
    "Bottom": ("sleeve",),
    **dict.fromkeys(("Shoes", "Bag", "Accessory"), ("sleeve", "length", "fit")),
}


def items_with(attribute: str) -> tuple[str, ...]:
    """The items that an attribute applies to: shoes have no sleeve."""
    return tuple(item for item in ITEMS if attribute not in _NOT_FOR.get(item, ()))


class WordReader:
    """Fills a garment's blank attributes. Texts that recur are read once."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        remember = lru_cache(maxsize=20_000)
        self._name: Callable[[str], Meanings] = remember(self._read_name)
        self._labels: Callable[[str], Meanings] = remember(self._read_labels)
        self._description: Callable[[str], Meanings] = remember(self._read_description)

    def read(
        self,
        known: Mapping[str, str],
        *,
        name: str = "",
        category: str = "",
        tags: str = "",
        description: str = "",
    ) -> Meanings:
        """Values for the attributes that `known` lacks, and "audience" if it is not adults'."""
        settled = {*known, *_NOT_FOR.get(known.get("item", ""), ())}
        readings = (  # most trusted first
            self._name(name),
            self._labels(category),
            self._labels(tags),
            {} if settled >= _IN_DESCRIPTIONS else self._description(description),
        )
        kind = self._kind(known, readings)
        if AUDIENCE in kind:
            return kind
        found = readings[3] | readings[2] | readings[1] | readings[0]
        for attribute in ("style", "item", NOT_CLOTHING):
            found.pop(attribute, None)
        found |= kind
        for attribute in (*settled, *_NOT_FOR.get(kind.get("item", ""), ())):
            found.pop(attribute, None)
        return found

    def read_name(self, name: str) -> Meanings:
        return self._name(name)

    def read_opening(self, description: str) -> Meanings:
        """What a description's first words say that the garment is. It has no advice in it."""
        words = stems(description[:_OPENING_CHARACTERS])
        return self._opening(words, self._lexicon.match(words))

    def audience_of(self, label: str) -> str:
        """Whom an age group or a gender such as "Boys" is for, if it says."""
        if "adult" in stems(label):
            return ADULT
        return self._labels(label).get(AUDIENCE, "")

    def _kind(self, known: Mapping[str, str], readings: tuple[Meanings, ...]) -> Meanings:
        """A style and an item that agree with each other and with the file."""
        item = known.get("item")
        if "style" in known:
            item = item or self._lexicon.item_of(split_values(known["style"])[0])
            if item:
                return {"item": item}
        kind: Meanings = {}
        for reading in readings:
            if NOT_CLOTHING in reading and not item and "style" not in known:
                return {AUDIENCE: NOT_CLOTHING}
            if "item" in reading and item in (None, reading["item"]):
                item = kind["item"] = reading["item"]
            if "style" in reading and reading.get("item", item) == item:
                return kind | {"style": reading["style"]}
        return kind

    def _read_name(self, name: str) -> Meanings:
        words = stems(name)
        if len(words) > 1 and words[-1] in ("short", "tight"):  # trade names: "Running Short"
            words[-1] += "s"
        matches = self._lexicon.match(words)
        nouns = [match for match in matches if _is_noun(match[2])]
        if len(nouns) > 1:
            extras = (i for i in range(nouns[0][1], len(words)) if words[i] in _EXTRAS)
            end = next(extras, len(words))
            nouns = [noun for noun in nouns if noun[0] < end]
        found = _gather(words, matches) | self._head(nouns)
        # Further on, a brand is more likely a print or a comparison than the maker.
        if matches and matches[0][0] == 0 and "brand" in matches[0][2]:
            found["brand"] = matches[0][2]["brand"]
        if not nouns and _MEASURE.search(name):
            found[NOT_CLOTHING] = ""
        if len(words) > 1 and _names_children(words, matches):
            found[AUDIENCE] = CHILDREN
        return found

    def _read_labels(self, labels: str) -> Meanings:
        """Read tags, or category paths such as "Men > Tops > Tees"."""
        words = stems(labels.replace("/", ">"))
        matches = self._lexicon.match(words)
        found = _gather(words, matches)
        for path in re.split(r"[|,\n]", labels):
            if kind := self._read_path(re.split(r"[>/]", path)):
                found |= kind
                if "style" in kind:
                    found.pop(NOT_CLOTHING, None)
                    break
        for_adults = any("gender" in m and AUDIENCE not in m for _, _, m in matches)
        if not for_adults and any(m.get(AUDIENCE) == CHILDREN for _, _, m in matches):
            found[AUDIENCE] = CHILDREN
        return found

    def _read_path(self, steps: list[str]) -> Meanings:
        """The kind of garment in the deepest step that names one."""
        for step in reversed(steps):
            words = stems(step)
            if tuple(words) in _OTHER_DEPARTMENTS:
                return {NOT_CLOTHING: ""}
            if "apparel" in words and "accessorie" in words:  # the root of Google's taxonomy
                continue
            nouns = [match for match in self._lexicon.match(words) if _is_noun(match[2])]
            if len(nouns) > 1 and ("&" in step or "and" in words):
                # "Coats & Jackets" gives an item but no style.
                items = {self._head([noun]).get("item", "") for noun in nouns}
                if len(items) == 1 and all(items):
                    return {"item": items.pop()}
            elif nouns:
                return self._head(nouns)
        return {}

    def _read_description(self, description: str) -> Meanings:
        words = stems(without_advice(description[:_DESCRIPTION_CHARACTERS]))
        matches = without_parts(words, self._lexicon.match(words))
        return self._opening(words, matches) | _gather(words, matches, _SAFE_ANYWHERE)

    def _opening(self, words: list[str], matches: list[Match]) -> Meanings:
        """The first garment word is the garment; colour and length count only just before it."""
        # Prose mentions books and towels in passing, so those count only if no garment is named.
        nouns: list[Match] = []
        named = [match for match in matches if "style" in match[2] or "item" in match[2]]
        for match in named or [match for match in matches if _is_noun(match[2])]:
            if match[0] > (nouns[-1][1] if nouns else _OPENING_WORDS):
                break
            nouns.append(match)
        if not nouns:
            return {}
        end = nouns[-1][1]
        start = max([0] + [i for i in range(end) if words[i] in _SENTENCE_ENDS])
        opening = [match for match in matches if start <= match[0] < end]
        return _gather(words, opening, _SAFE_IN_OPENING) | self._head(nouns)

    def _head(self, nouns: list[Match]) -> Meanings:
        """English puts the thing itself last: a dress shirt is a shirt, a shirt dress a dress."""
        if not nouns:
            return {}
        *before, (_, _, last) = nouns
        if "style" not in last and "item" not in last:
            return {NOT_CLOTHING: ""}
        style = last.get("style")
        item = (style and self._lexicon.item_of(style)) or last.get("item")
        if before and (style is None or style in _BROAD_STYLES):
            exact = before[-1][2].get("style")
            if exact and self._lexicon.item_of(exact) == item:
                style = exact
        return {key: value for key, value in (("style", style), ("item", item)) if value}


def _is_noun(meanings: Meanings) -> bool:
    return "style" in meanings or "item" in meanings or meanings.get(AUDIENCE) == NOT_CLOTHING


def _gather(
    words: list[str], matches: list[Match], wanted: frozenset[str] = _DESCRIBING
) -> Meanings:
    """Each wanted attribute's first value, or all of them where several can hold."""
    found: Meanings = {}
    for _, _, meanings in matches:
        for attribute, value in meanings.items():
            if attribute not in wanted:
                continue
            if attribute not in found:
                found[attribute] = value
            elif attribute in _SEVERAL_VALUES:
                found[attribute] = join_values([*split_values(found[attribute]), value])
            elif attribute == "gender" and value != found[attribute]:
                found[attribute] = "Unisex"
    if "material" in found and "%" in words:
        found["material"] = join_values(main_materials(words, matches))
    return found


def _names_children(words: list[str], matches: list[Match]) -> bool:
    """The word "baby" also makes shades (baby blue), so it counts only first, before no colour."""
    colours = {first for first, _, meanings in matches if "colour" in meanings}
    return any(
        meanings.get(AUDIENCE) == CHILDREN
        and (words[first] != "baby" or (first == 0 and after not in colours))
        for first, after, meanings in matches
    )
