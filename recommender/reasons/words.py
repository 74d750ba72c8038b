"""Put a value, and the evidence about it, into words that are true."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import inflect

_PAIRS = re.compile(
    r"\b(boots|briefs|chinos|dungarees|earrings|flats|gloves|heels|jeans|joggers|leggings|loafers"
    r"|pants|pyjamas|sandals|shoes|shorts|slippers|socks|sunglasses|tights|trainers|trousers)$"
)
# Styles that are not things one can count.
_QUALITIES = ("wear", "jewellery", "jewelry", "bodycon", "midi", "skater", "twill", "wrap", "ed")
_PATTERNS = {
    "brand": "{piece} from {name}",
    "fit": "{name} {fit}",
    "keyword": "{name} {design}",
    "length": "{name}-length {piece}",
    "sleeve": "{name}-sleeved {piece}",
}


class Counts(NamedTuple):
    """One shopper's garments with one value. Purchases are among the likes; photos are apart."""

    liked: int
    seen: int
    bought: int
    photos: int


def name_things(attribute: str, name: str, count: int = 2) -> str:
    """As in "jumpers", "pairs of jeans", "green pieces" or "pieces from Acme"."""
    if attribute != "brand" and not name.startswith(("T-", "V-", "A-")):
        name = name.lower()
    if attribute in ("item", "style") and not name.endswith(_QUALITIES):
        if _PAIRS.search(name):
            return f"{'pair' if count == 1 else 'pairs'} of {name}"
        return _counted(name, count)
    pattern = _PATTERNS.get(attribute, "{name} {piece}")
    if name.endswith(("less", "length", "sleeve", "sleeved")) and attribute in ("sleeve", "length"):
        pattern = "{name} {piece}"
    if attribute == "fit" and name == "fitted":
        pattern = "{name} {piece}"
    ending = "" if count == 1 else "s"
    nouns = {noun: noun + ending for noun in ("piece", "fit", "design")}
    return pattern.format(name=name.removesuffix(" fit"), **nouns)


def word_evidence(attribute: str, name: str, counts: Counts, has_passes: bool) -> str:
    """What the shopper did. Without passes we do not know what else they saw, so do not say."""
    liked, seen, bought, photos = counts
    things = name_things(attribute, name)
    if photos > liked:
        return f"your own photos include {_some(attribute, name, photos)}"
    if liked and liked == bought == seen:
        return f"you bought {_some(attribute, name, bought)}"
    if not has_passes:
        return (
            f"you liked {_some(attribute, name, liked)}"
            if liked
            else f"none of your likes are {things}"
        )
    if seen == 0:
        return f"you have not rated any {things} yet"
    if seen == 1:
        verb = "liked" if liked else "did not pick"
        return f"you {verb} the one {name_things(attribute, name, 1)} you saw"
    if liked == seen:
        return f"you liked {'both' if seen == 2 else f'all {seen}'} {things} you saw"
    return f"you liked {liked or 'none'} of the {seen} {things} you saw"


def word_others_taste(attribute: str, name: str, *, in_favour: bool) -> str:
    """What other shoppers did."""
    verb = "tend to pick" if in_favour else "tend to skip"
    return f"shoppers like you {verb} {name_things(attribute, name)}"


def _some(attribute: str, name: str, count: int) -> str:
    return f"{'one' if count == 1 else count} {name_things(attribute, name, count)}"


@lru_cache(maxsize=10_000)
def _counted(name: str, count: int) -> str:
    """A shop may name a style in the singular or in the plural."""
    # inflect would take the last letter off "dress".
    singular = name if name.endswith("ss") else _english().singular_noun(name) or name
    return singular if count == 1 else name if singular != name else _english().plural_noun(name)


@cache
def _english() -> "inflect.engine":
    import inflect  # It is slow to load, and many processes never word a reason.

    return inflect.engine()
