"""What would show that a garment is or has a thing: values, and phrases in its own words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from catalog.attributes import ITEMS
from catalog.language.garment_words import items_with
from catalog.language.lexicon import STARTER, Lexicon, Phrase
from catalog.language.own_words import plain_roots
from catalog.language.requests.request import Thing, Value
from catalog.language.requests.roles import is_detail
from catalog.language.spelling import stems
from catalog.language.starter_terms import parse_entries

# "Thing, its other names: the sorts of it". A sort may be two things together, joined by "+".
_SORTS = """leather: suede, nubuck, nappa, calfskin, lambskin, sheepskin, goatskin, cowhide,
    shearling, lthr; wool: cashmere, angora; fur: faux fur, shearling, mink; denim: jeans, jeggings;
    synthetic, synthetics, man made: polyester, polyamide, acrylic; feather: down filling, duck
    down, goose down, down jacket; heel: heels, heeled, stiletto, wedge, court shoe; high heel:
    heels; jeans: jeggings, denim + trousers; trousers: jeans, chinos, joggers; jacket: blazer,
    parka; coat: parka; jumpsuit: playsuit; knitwear: jumper, cardigan, knit; swimwear: swimsuit,
    bikini; lingerie: underwear, bra; nightwear, sleepwear: pyjamas; vest: vest top; jewellery:
    necklace, earrings, bracelet, ring; hat: cap; crop top: crop + top; hood: hoodie; zip:
    zipper; logo, branding: logo, branded, monogram; writing, text, slogan: slogan, text print, text
    motif, lettering; pattern, print: pattern, floral, stripe, check, dot, animal print, camouflage,
    graphic, tie-dye, jacquard; animal print: leopard, zebra, snake, snakeskin, tiger, cheetah,
    python; sparkle, glitter, bling, shiny: sequin, metallic, sparkle, shimmer, rhinestone,
    diamante, lurex; frill, ruffle: ruffle, frill, flounce; rip, distressed, hole: rip, distressed,
    trashed, hard worn, torn; sheer, see through, transparent: sheer, see through, transparent,
    mesh; tight, clingy, figure hugging: fitted, skinny, bodycon, tight; baggy, loose: loose,
    oversized; short: mini, shorts; above the knee: short; mini: short + skirt, short + dress;
    sleeve: short sleeve, long sleeve, 3/4 sleeve; flares: flare + trousers, boot cut; sleeveless:
    shoulder straps, vest top, camisole, halterneck; low cut: plunge, deep v; backless, open back:
    backless, open back, low cut back; high neck: roll neck, funnel neck, stand up collar, high
    collar; open toe, peep toe: open toe, peep toe, sandals; laces, lace up: laces, lacing, lace up;
    red: burgundy"""
# Prose uses these words of too many things for them to count wherever they stand.
_UNTELLING = {("long",), ("short",), ("top",), ("plain",), ("solid",)}
# Only a garment's attributes and its subject can say these.
_NOT_IN_PROSE = {"item", "gender", "brand", "occasion", "label"}
# These styles also come attached to garments of other kinds.
_ATTACHED = {"Belt", "Tie"}
_ONLY_ON: dict[Phrase, tuple[str, ...]] = {("heel",): ("Shoes",)}


@dataclass(frozen=True)
class Sign:
    """A garment shows it by having the value, or by having one of the phrases."""

    value: Value | None
    phrases: frozenset[Phrase]
    # Phrases and photos count only on these items: a dress has a skirt, and is not one.
    items: tuple[str, ...] = ITEMS


Signs = tuple[tuple[Sign, ...], ...]  # A garment shows the thing if it has all of any one group.


def _read_sorts() -> dict[Phrase, list[str]]:
    sorts: dict[Phrase, list[str]] = {}
    for _, names, members in parse_entries("", _SORTS):
        for name in names.split(", "):
            sorts[plain_roots(name)] = list(members)
    return sorts


_SORTS_OF = _read_sorts()


def thing_called(words: str) -> Thing:
    """What these words are in the starter vocabulary, if they are a value's own name."""
    attributes = ("style", "material", "keyword", "colour", "fit", "length", "sleeve")
    names = ((attribute, STARTER.canonical(attribute, words)) for attribute in attributes)
    values = [Value(attribute, name) for attribute, name in names if name]
    if words == "top" or words == "dress":
        values = [Value("item", words.capitalize())]
    return Thing(words, tuple(values[:1]))


def is_known(thing: Thing) -> bool:
    """Whether it is something that garments can have, even if none in this shop does."""
    words = stems(thing.words)
    is_hinted = bool(words) and STARTER.longest(words, 0)[0] == len(words)
    return bool(thing.values or is_hinted or is_detail(words) or _sorts(thing))


@lru_cache(maxsize=1024)
def signs_of(thing: Thing, lexicon: Lexicon) -> Signs:
    return tuple(dict.fromkeys(_signs(thing, lexicon, ITEMS, set())))


def is_sort_of(thing: Thing, broader: Thing, lexicon: Lexicon) -> bool:
    """Whether refusing `broader` would also refuse this other thing, as trousers do jeans."""
    if set(thing.values) & set(broader.values) and thing.values:
        return False
    items = {lexicon.item_of(name) for attribute, name in thing.values if attribute == "style"}
    if any(attribute == "item" and name in items for attribute, name in broader.values):
        return True
    sorts = {plain_roots(sort) for sort in _sorts(broader)} - {plain_roots(broader.words)}
    return not sorts.isdisjoint(_names(thing))


def _names(thing: Thing) -> list[Phrase]:
    """The thing's own words, and its values' names where those are not ambiguous."""
    names = (name for attribute, name in thing.values if attribute not in ("sleeve", "label"))
    own = (
        []
        if "sleeve" in thing.attributes and thing.words.lower() in ("short", "long")
        else [thing.words]
    )
    return list(map(plain_roots, [*own, *names]))


def _sorts(thing: Thing) -> list[str]:
    if thing.attributes & {"brand", "gender"}:
        return []
    return [sort for name in _names(thing) for sort in _SORTS_OF.get(name, ())]


def _signs(
    thing: Thing, lexicon: Lexicon, items: tuple[str, ...], seen: set[str]
) -> Iterator[tuple[Sign, ...]]:
    own = [_sign(value, lexicon) for value in thing.values]
    sorts = [[thing_called(part) for part in sort.split(" + ")] for sort in _sorts(thing)]
    phrase = plain_roots(thing.words)
    items = own[0].items if own else _ONLY_ON.get(phrase, items)
    if phrase and (not own or thing.is_narrower):
        own.append(Sign(None, frozenset({phrase}), items))
    yield from ((sign,) for sign in own)
    for parts in sorts:
        if parts[1:]:
            yield tuple(next(_signs(part, lexicon, items, seen))[0] for part in parts)
        elif parts[0].words not in seen:
            seen.add(parts[0].words)
            yield from _signs(parts[0], lexicon, items, seen)


def _sign(value: Value, lexicon: Lexicon) -> Sign:
    attribute, name = value
    if attribute in _NOT_IN_PROSE:
        return Sign(value, frozenset())
    phrases = {plain_roots(words) for words in lexicon.spellings_in_prose(attribute, name)}
    item = lexicon.item_of(name) if attribute == "style" and name not in _ATTACHED else None
    return Sign(
        value, frozenset(phrases - _UNTELLING - {()}), (item,) if item else items_with(attribute)
    )
