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
