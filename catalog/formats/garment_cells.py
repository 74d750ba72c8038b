"""Read single cells of a catalogue: stock, status, sizes, photo lists, links and HTML."""

import html
import re
import unicodedata
from urllib.parse import urljoin

from catalog.formats.drafts import DRAFT, PUBLISHED
from core.tables.cells import is_no

_SOLD_OUT = re.compile(r"out|sold|unavailable|not |discontinued|none|agotado|ausverkauft|épuisé")
_HIDDEN = {"-1", "draft", "hidden", "archived", "private", "inactive", "disabled", "unpublished"}
_HIDDEN |= {"unlisted", "pending", "retired", "discontinued"}
_QUANTITY = re.compile(r"[-−]?\d+(?:[.,]\d+)*")

_SIZE_NAMES = {
    "extrasmall": "XS",
    "xsmall": "XS",
    "small": "S",
    "medium": "M",
    "large": "L",
    "xlarge": "XL",
    "extralarge": "XL",
    "xxlarge": "XXL",
    "2xl": "XXL",
    "xxxl": "3XL",
    "2xs": "XXS",
    "os": "One size",
    "onesize": "One size",
}
_LETTER_SIZE = re.compile(r"\d?x*[sl]|m")
_BETWEEN_SIZES = re.compile(r"[|;\n]|,(?!5\b)")
# A comma parts two photos only before a new address or after a file name: URLs hold commas too.
_BETWEEN_PHOTOS = re.compile(
    r"[|\n]|[,;\s]+(?=https?://)|[,;]\s+(?=\S+\.\w{3,4}\b)"
    r"|(?:(?<=\.(?:jpg|png|gif))|(?<=\.(?:jpeg|webp|avif|heic)))\s*[,;]",
    re.I,
)
_INVISIBLE_HTML = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|$)|<!--.*?(?:-->|$)", re.I | re.S)
_LINE_TAG = re.compile(r"</?(?:p|br|div|li|ul|ol|tr|h[1-6])\b[^<>]*>", re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_ENTITY = re.compile(r"&#?\w{1,30};")


def read_stock(text: str) -> bool:
    """Whether it can be bought, from a count or from words. A blank is stock that nobody counts."""
    if quantity := _QUANTITY.match(text):
        return quantity[0][0].isdigit() and bool(quantity[0].strip("0.,"))
    return not (is_no(text) or _SOLD_OUT.search(text.lower()))


def read_status(text: str) -> str:
    return DRAFT if is_no(text) or text.lower() in _HIDDEN else PUBLISHED


def read_sizes(text: str) -> tuple[str, ...]:
    """The sizes in a cell, with "Small" and "s" both as "S"."""
    sizes = (size.strip() for size in _BETWEEN_SIZES.split(text))
    return tuple(dict.fromkeys(_size_name(size) for size in sizes if size))


def _size_name(size: str) -> str:
    key = re.sub(r"[\s-]", "", size.lower())
    return _SIZE_NAMES.get(key) or (key.upper() if _LETTER_SIZE.fullmatch(key) else size)


def read_photos(text: str) -> tuple[str, ...]:
    if text.startswith("[") and text.endswith("]"):  # a list, as scripts write it
        text = "|".join(re.findall(r"""["']([^"']+)["']""", text))
    photos = (photo.strip(" ,;") for photo in _BETWEEN_PHOTOS.split(text))
    return tuple("https:" + photo if photo[:2] == "//" else photo for photo in photos if photo)


def read_link(text: str, shop_address: str) -> str:
    """A web address, or "": a link such as "javascript:" must never reach a page."""
    if text.lower().startswith(("http://", "https://")):
        return text.split("\n")[0].replace(" ", "%20")
    if text.lower().startswith("www."):
        return read_link("https://" + text, "")
    if shop_address and text.startswith("/") and not text.startswith("//"):
        address = shop_address if "://" in shop_address else "https://" + shop_address
        return read_link(urljoin(address.rstrip("/") + "/", "." + text), "")
    return ""


def plain_text(text: str) -> str:
    """Text without its HTML, a line for each paragraph or list item."""
    text = _unescape(text)
    if "<" in text:
        text = _TAG.sub("", _LINE_TAG.sub("\n", _INVISIBLE_HTML.sub("", text)))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def plain_line(text: str) -> str:
    return " ".join(_unescape(text).split())


def _unescape(text: str) -> str:
    # Only whole entities: "cut&copy" holds no copyright sign.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def slug(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text).lower()
    return "-".join(re.findall(r"[^\W_]+", letters))
