"""Read single cells of a catalogue: lists of tags and photos, links and HTML."""

import html
import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import urljoin

from catalog.attributes import join_values
from catalog.formats.limits import MAX_DESCRIPTION_LENGTH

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


def read_list(text: str) -> str:
    """Tags or collections as "a|b". A comma within one is written with a backslash before it."""
    parts = re.split(r"(?<!\\),|[;|\n]", _unescape(text))
    names = (" ".join(part.replace("\\,", ",").split()) for part in parts)
    return join_values(filter(None, names))


def write_list(names: Iterable[str]) -> str:
    return ", ".join(name.replace(",", "\\,") for name in names)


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


def query_on_page(link: str, other_link: str) -> str:
    """A link's query, if it leads to the same page as the other."""
    page, _, query = link.partition("#")[0].partition("?")
    return query.replace(" ", "%20") if page == other_link.partition("?")[0] else ""


def plain_text(text: str) -> str:
    """Text without its HTML, a line for each paragraph or list item."""
    text = _unescape(text)
    if "<" in text:
        text = _TAG.sub("", _LINE_TAG.sub("\n", _INVISIBLE_HTML.sub("", text)))
    lines = (" ".join(line.split()) for line in text.splitlines())
    return "\n".join(filter(None, lines))[:MAX_DESCRIPTION_LENGTH].rstrip()


def plain_line(text: str) -> str:
    return " ".join(_unescape(text).split())


def _unescape(text: str) -> str:
    # Only whole entities: "cut&copy" holds no copyright sign.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def slug(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text).lower()
    return "-".join(re.findall(r"[^\W_]+", letters))
