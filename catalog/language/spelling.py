"""When two spellings are one word: case, accents, punctuation, spacing and plurals do not count."""

import re
import unicodedata
from functools import lru_cache
from itertools import chain

# A word, or a mark that no phrase reaches across. Hyphens and slashes only part words.
TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[.,;:!?%|\n>]")

_ACCENTS = re.compile("[\u0300-\u036f’⁄]")

# Without the s these are other words: a short dress is not shorts, nor a girl's name girlswear.
_ALWAYS_PLURAL = re.compile(
    "(short|tight|flat|heel|brief|trunk|slide|glasse|cord|sweat|overall|wedge|boxer|pump|lace|stud"
    "|hoop|flare|boy|girl|kid)s"
)

_ENDING = re.compile(r"(?=.{3})([a-z]*[aeiou][a-z]*?[b-df-hj-np-tv-z])(?:ed|ing|ey|y|e)")
_ONE_SHORT_SYLLABLE = re.compile("[^aeiou]*[aeiou][^aeiouwx]")  # It had an e: lacy, caped.
_NOT_FORMS = """baggy boxy coated coating dressing dressy fitted lacing legging skinny silky
    stocking suited tanned topped washed"""
_IRREGULAR_ROOTS = {
    **{word: word for word in _NOT_FORMS.split()},
    "heels": "heel",
    "wedges": "wedg",
    "studs": "stud",
    "lined": "lining",
    "lining": "lining",
    "laced": "lacing",
    "woolly": "wool",
}


def stem(token: str) -> str:
    """A lower-case token without accents, apostrophes or plural ending."""
    word = token.replace("'", "")
    if not word.isascii():
        word = _ACCENTS.sub("", unicodedata.normalize("NFKD", word))
    if len(word) <= 3 or _ALWAYS_PLURAL.fullmatch(word) or word.endswith("ss"):
        return word
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    return word.removesuffix("s")


def stems(text: str) -> list[str]:
    """The text's tokens, stemmed. The end of a line is the end of a sentence."""
    return list(chain.from_iterable(map(_chunk_stems, text.replace("\n", " . ").split())))


@lru_cache(maxsize=50_000)
def _chunk_stems(chunk: str) -> tuple[str, ...]:
    return tuple(map(stem, TOKEN.findall(chunk.lower())))


def spelling_key(text: str) -> str:
    """What "T-shirt", "t shirts" and "TSHIRT" have in common."""
    return "".join(filter(str.isalnum, stems(text))) or text.strip()


def root(word: str) -> str:
    """What the forms of a stem have in common: stripe, striped and stripy; zip and zipped."""
    if word in _IRREGULAR_ROOTS:
        return _IRREGULAR_ROOTS[word]
    if not (found := _ENDING.fullmatch(word)):
        return word
    base = found[1]
    if base[-1] == base[-2] and base[-1] not in "flsz":
        return base[:-1]
    return f"{base}e" if _ONE_SHORT_SYLLABLE.fullmatch(base) else base
