"""Put a value, and the evidence about it, into words that are true."""

import re
from typing import NamedTuple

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
        return _singular(name) if count == 1 else _plural(name)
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


def word_hearsay(attribute: str, name: str, *, in_favour: bool) -> str:
    """What other shoppers did."""
    verb = "tend to pick" if in_favour else "tend to skip"
    return f"shoppers like you {verb} {name_things(attribute, name)}"


def _some(attribute: str, name: str, count: int) -> str:
    return f"{'one' if count == 1 else count} {name_things(attribute, name, count)}"


def _is_plural(name: str) -> bool:
    return name.endswith("s") and not name.endswith("ss")


def _plural(name: str) -> str:
    if _is_plural(name):
        return name
    if name.endswith("scarf"):
        return name[:-1] + "ves"
    if name.endswith("y") and not name.endswith(("ay", "ey", "oy")):
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("ss", "x", "ch", "sh")) else "s")


def _singular(name: str) -> str:
    if not _is_plural(name):
        return name
    if name.endswith(("ories", "scarves")):
        return name[:-3] + ("y" if name.endswith("ories") else "f")
    return name[:-2] if name.endswith(("sses", "xes", "ches", "shes")) else name[:-1]
