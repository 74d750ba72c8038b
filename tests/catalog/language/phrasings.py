"""Reads the tables of phrasings, and writes a request in their notation."""

from pathlib import Path

from catalog.language import Lexicon
from catalog.language.requests import read_request

LEXICON = Lexicon()
LABELS = ("Black Tie", "Red Carpet", "Boho", "Party", "Year-round", "Wedding Guest", "Rock & Roll")


def read_table(name):
    lines = Path(__file__).with_name(name).read_text().splitlines()
    rows = (line.split("=>") for line in lines if line and not line.startswith("#"))
    return [(words.strip(), meaning.strip()) for words, meaning in rows]


def meaning_of(words):
    request = read_request(words, LEXICON, LABELS)
    parts = [
        *(f"with {wish}" if wish.is_companion else wish for wish in request.wishes),
        *request.refusals,
        request.lowest and f"from {request.lowest}",
        request.highest and f"up to {request.highest}{' each' * request.is_price_each}",
        *(f"marked {mark}" for mark in request.marks),
        request.department and f"for {request.department}",
        *(f"label {name}" for name in request.labels),
        *(f"? {words}" for words in request.unread),
    ]
    return "; ".join(str(part) for part in parts if part)
