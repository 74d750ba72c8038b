"""The one reader of a shopper's words, for search, outfits and labels."""

from catalog.language.requests.reader import MAX_REQUEST_LENGTH, read_request, split_denials
from catalog.language.requests.request import LABEL, Choice, Refusal, Request, Thing, Value, Wish

__all__ = [
    "LABEL",
    "MAX_REQUEST_LENGTH",
    "Choice",
    "Refusal",
    "Request",
    "Thing",
    "Value",
    "Wish",
    "read_request",
    "split_denials",
]
