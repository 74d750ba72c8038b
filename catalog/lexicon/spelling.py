"""When two spellings are one word: case, accents, punctuation, spacing and plurals do not count."""

import re
import unicodedata
from functools import lru_cache

# A word, or a mark that no phrase reaches across. Hyphens and slashes only part words.
TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[.,;:!?%|\n>]")

# Without the s these are other words: a short dress is not shorts, nor a girl's name girlswear.
_ALWAYS_PLURAL = re.compile(
    "(short|tight|flat|heel|brief|trunk|slide|glasse|cord|sweat|overall|wedge|boxer|pump|lace|stud"
    "|hoop|flare|boy|girl|kid)s"
)


@lru_cache(maxsize=100_000)
def stem(token: str) -> str:
    """A lower-case token without accents, apostrophes or plural ending."""
    word = "".join(
        letter
        for letter in unicodedata.normalize("NFKD", token)
        if letter not in "'’⁄" and not unicodedata.combining(letter)
    )
    if len(word) <= 3 or _ALWAYS_PLURAL.fullmatch(word) or word.endswith("ss"):
        return word
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    return word.removesuffix("s")


def stems(text: str) -> list[str]:
    return list(map(stem, TOKEN.findall(text.lower())))


def spelling_key(text: str) -> str:
    """What "T-shirt", "t shirts" and "TSHIRT" have in common."""
    return "".join(filter(str.isalnum, stems(text))) or text.strip()
