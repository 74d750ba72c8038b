"""When a shop's own value is a kind of a plainer one: Black Nubuck is black, and Navy is blue."""

from functools import lru_cache

from catalog.language.lexicon import STARTER
from catalog.language.spelling import stems

HAVE_KINDS = ("colour", "material", "keyword", "style")
# These styles share the item Dress, but are not what a shopper means by dresses.
NOT_DRESSES = ("Jumpsuit", "Playsuit", "Dungarees", "Suit", "Swimsuit", "Bikini", "Tracksuit")


@lru_cache(maxsize=100_000)
def is_kind_of(attribute: str, value: str, plainer: str) -> bool:
    if attribute not in HAVE_KINDS:
        return False
    if attribute == "style" and "/" in value:  # "Jumpsuit/Playsuit" is either.
        return any(is_kind_of(attribute, part, plainer) for part in value.split("/"))
    if common := STARTER.canonical(attribute, plainer):
        # By the vocabulary's phrases, in which faux leather is not leather.
        named = [found.value for found in STARTER.find(value) if found.attribute == attribute]
        return common in (named[-1:] if attribute == "style" else named)
    words = set(stems(plainer))
    return bool(words) and words <= set(stems(value))
