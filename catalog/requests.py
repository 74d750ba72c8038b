"""Reading a shopper's words with this shop's vocabulary and labels."""

from catalog.labels.shown import current_labels
from catalog.language.requests import Request, read_request
from catalog.vocabulary import current_lexicon


def understand(text: str) -> Request:
    return read_request(text, current_lexicon(), current_labels().names)
