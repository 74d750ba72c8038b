"""The vocabulary as plain data, and the reading of attributes from words. No Django here."""

from catalog.lexicon.matching import Lexicon, Mention
from catalog.lexicon.spelling import spelling_key
from catalog.lexicon.starter import STARTER_TERMS, Entry

__all__ = ["STARTER_TERMS", "Entry", "Lexicon", "Mention", "spelling_key"]
