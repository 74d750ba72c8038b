"""What a garment's name and description say of the garment itself.

Advice on what to wear it with is left out, and so is what it is said not to have. Words that only
look like others are kept apart from them: faux leather is not leather, nor a lace-up lace.
"""

import re
from functools import lru_cache
from itertools import chain

from catalog.language import hints
from catalog.language.lexicon import Phrase
from catalog.language.spelling import root, stems

BREAK = "."  # No phrase reaches across it.

_REST = r"[^.!?\n|•]*"  # of a sentence
_VERBS = "wear|pair|team|style|layer|match|combine|tuck|throw"
_BEFORE_A_VERB = r"(?:^|(?<=[.,!?;|]\ )|(?<=[\n|])|(?<=\bto\ )|(?<=\bor\ )|(?<=just\ )|(?<=can\ ))"
_WAYS = "pairs|worn|paired|teamed|styled|tucked|wearing|pairing|layering|goes|go|works"
_PRAISE = "great|good|perfect|ideal|best"
# From its preposition on, advice speaks of other garments. "A classic style with a hood" is none.
_STYLING_ADVICE = re.compile(
    rf"""\b(?:(?P<own>
        (?:{_VERBS}|dress|wearing|pairing)\ (?:it|them|this|these|yours?|ours?)\b{_REST}?
        |(?:{_BEFORE_A_VERB}(?:{_VERBS})|{_WAYS}|{_PRAISE})\ (?:\w+ly\ |well\ |up\ |on\ )?
        )\b(?:with|over|under|underneath|into|alongside)
        |(?:just|simply)\ add|model\ (?:is|wears)|shown\ with|(?:complete|finish)\ the\ look
        |also\ (?:available|comes?)\ in|available\ in\ (?:\w+\ )?colou?rs|you\ may\ also\ like
    )\b{_REST}""",
    re.VERBOSE,
)
# Each kind of advice has one of these. Looking for them first is much quicker.
_SIGNS_OF_ADVICE = (
    *f"{_VERBS}|{_WAYS}|{_PRAISE}".replace("|", " |").split("|"),
    *("dress it", "dress th", "dress you", "dress our", " add", "model ", "shown ", "the look"),
    *("also ", "available in"),
)
_DENIED = re.compile(
    r"\b(?:no|non|not|without|free (?:of|from))[ -](?:(?:an?|any|real|made|of|from) )*\w+"
    r"(?:(?:, \w+)*,? n?or (?:an? )?\w+)?|\b\w+[ -]free\b(?! of| from)"
)
_IMITATED = "leather|suede|fur|shearling|sheepskin|silk|wool|cashmere|linen|denim"
_IMITATION = re.compile(
    rf"\b(?:(?:faux|fake|imitation|vegan|synthetic|artificial|mock|pu)[ -](?:patent |nappa )?"
    rf"({_IMITATED})|({_IMITATED})[ -](?:look|effect|like|feel|touch))\b"
)
# Every shoe has a heel, but only some are heels.
_HEEL_HEIGHT = re.compile(
    r"\bheels?(?: height)?[ :]*(?:approx\.? |of |is )?(\d+(?:[.,]\d+)?) ?(cm|mm|in|\")"
    r"|\b(\d+(?:[.,]\d+)?)[ -]?(cm|mm|in|\")\w* heel\b"
)
_CENTIMETRES = {"cm": 1, "mm": 0.1, "in": 2.54, '"': 2.54}
_HIGHEST_FLAT = 3  # centimetres
_BACK_OF_FOOT = re.compile(
    r"\bheels?[ -](?:tab|loop|strap|counter|welt|cup|cap|pull|pad|grip|support|cushion|and toe)"
    r"|\b(?:(?:at|on|around|in|under) the|open|flat|padded|reinforced|cushioned) heels?\b"
)
_COMPOUNDS = f"""{hints.DECOYS}, t shirt, tee shirt, polo shirt, polo neck, ballet pump, cap sleeve,
    sweatshirt fabric, shirt collar, belt loop"""
_COMPOUND = re.compile(
    r"\b(?:{})(?=s?\b)".format("|".join("[ -]".join(c.split()) for c in _COMPOUNDS.split(",")))
)
_BREAKS = frozenset({"with", "and", "or", "in", "at", "for", "on", "to", "of", "from", "that"})
_SKIPPED = frozenset({",", "a", "an", "the"})


def without_advice(description: str) -> str:
    """A description in lower case, less what it says of other garments."""
    text = description.lower()
    if any(map(text.__contains__, _SIGNS_OF_ADVICE)):
        return _STYLING_ADVICE.sub(lambda advice: advice["own"] or "", text)
    return text


def own_roots(text: str) -> Phrase:
    """The roots of the words that show something, in order. `text` has no advice in it."""
    text = _DENIED.sub(BREAK, text.lower())
    if "heel" in text:
        text = _BACK_OF_FOOT.sub(BREAK, _HEEL_HEIGHT.sub(_heel_if_high, text))
    return plain_roots(text)


def plain_roots(text: str) -> Phrase:
    """The form in which a shopper's words and a garment's are compared."""
    text = _IMITATION.sub(lambda found: f"faux{found[1] or found[2]}", text.lower())
    text = _COMPOUND.sub(lambda found: re.sub("[ -]", "", found[0]), text)
    return tuple(chain.from_iterable(map(_chunk_roots, text.replace("\n", " . ").split())))


@lru_cache(maxsize=20_000)
def _chunk_roots(chunk: str) -> Phrase:
    words = (word for word in stems(chunk) if word not in _SKIPPED)
    return tuple(root(word) if word.isalnum() and word not in _BREAKS else BREAK for word in words)


def _heel_if_high(found: re.Match[str]) -> str:
    height, unit = filter(None, found.groups())
    is_high = float(height.replace(",", ".")) * _CENTIMETRES[unit] > _HIGHEST_FLAT
    return "heel " if is_high else BREAK
