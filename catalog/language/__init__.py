"""The vocabulary as plain data, and the reading of attributes from words. No Django here."""

from catalog.language.lexicon import Lexicon, Mention
from catalog.language.spelling import spelling_key
from catalog.language.starter_terms import STARTER_TERMS, TermEntry

__all__ = ["STARTER_TERMS", "Lexicon", "Mention", "TermEntry", "spelling_key"]
