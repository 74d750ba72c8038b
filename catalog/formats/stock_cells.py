"""Read the cells that say whether something can be bought. What is not understood is reported."""

import re

from catalog.formats.drafts import DRAFT, IN_STOCK, PUBLISHED, SOLD_OUT, UNCOUNTED, Stock
from core.tables.cells import NO, YES, YES_OR_NO, Words, plain_words

MAX_QUANTITY = 10**9

_STOCK_WORDS: dict[Stock, str] = {
    IN_STOCK: """in stock, available, in, low, low stock, limited, limited stock, limited
        availability, few, few left, last one, last few, some, plenty, many, high, medium, auf
        lager, vorrätig, lieferbar, verfügbar, en stock, disponible, en existencia, hay
        existencias, disponibile, in magazzino, op voorraad, beschikbaar, leverbaar""",
    UNCOUNTED: """unlimited, ∞, untracked, not tracked, preorder, presale, backorder, on backorder,
        available for order, made to order, build to order""",
    SOLD_OUT: """out of stock, out, oos, sold out, sold, no stock, not in stock, nil, none, zero,
        none left, gone, unavailable, not available, currently unavailable, temporarily out of
        stock, temporarily unavailable, not stocked, discontinued, coming soon, ausverkauft, nicht
        vorrätig, nicht auf lager, nicht lieferbar, nicht verfügbar, épuisé, rupture, en rupture,
        rupture de stock, en rupture de stock, indisponible, agotado, sin stock, sin existencias,
        no disponible, esaurito, non disponibile, uitverkocht, niet op voorraad, niet leverbaar""",
}
_STOCK = Words("a count, or a known word for stock", _STOCK_WORDS)
_STATUS = Words(
    "a known status",
    {
        PUBLISHED: f"""{YES}, published, publish, public, active, live, online, visible, enabled,
            shown, show, listed, for sale, on sale, sale, new, current, catalog, catalogue, search,
            both, catalog search, aktiv, veröffentlicht, sichtbar, actif, publié, activo,
            publicado, attivo, pubblicato, actief, gepubliceerd""",
        DRAFT: f"""{NO}, -1, draft, hidden, hide, archived, private, inactive, not active, disabled,
            unpublished, not published, unlisted, not visible, invisible, offline, pending, pending
            review, scheduled, future, coming soon, retired, discontinued, deleted, trash, expired,
            inaktiv, entwurf, versteckt, inactif, brouillon, masqué, inactivo, borrador, oculto,
            inattivo, bozza, nascosto, inactief, concept, verborgen""",
    },
)
_COUNT = re.compile(
    r"(?P<minus>[-−])?\+?(?P<whole>\d+)(?:[.,](?P<fraction>\d+))?"
    r"(?: ?(?:left|in stock|available|pcs?|pieces?|units?|pairs?|items?|stk|stück|stuks?|x)\.?)?",
    re.I,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,'\s]\d{3})+")
_ROUGH_COUNT = re.compile(
    r"(?:about|approx\.?|around|over|more than|ca\.?|~|>=?|≥) ?[1-9]\d*|[1-9]\d* ?\+", re.I
)
_BLANKS = ("", "null", "nan")


def read_stock(text: str) -> Stock | None:
    """A count or a state, or None for a blank. Raises ValueError, worded for staff."""
    # "5.000" is five or five thousand, and in stock either way.
    if re.fullmatch(r"[1-9]\d{0,2}[.,]000", text) or _ROUGH_COUNT.fullmatch(text):
        return IN_STOCK
    if _THOUSANDS.fullmatch(text):
        text = re.sub(r"\D", "", text)
    if (count := _COUNT.fullmatch(text)) and len(count["whole"]) < 20:
        return 0 if count["minus"] else min(int(count["whole"]), MAX_QUANTITY)
    if text.lower() in _BLANKS:
        return None
    stock = _STOCK.get(re.sub(r"^https?://schema\.org/", "", text))
    # A cross may mean either.
    if stock is None and text.lower() != "x" and (answer := YES_OR_NO.get(text)) is not None:
        return IN_STOCK if answer else SOLD_OUT
    if stock is None:
        raise ValueError(f"The stock “{text[:40]}” is neither a count nor a word that we know.")
    return stock


def is_stock_word(text: str) -> bool:
    return _STOCK.get(text) is not None


def stock_word_pattern() -> str:
    """Matches the `plain_words` of a word for stock, if it could mean nothing else."""
    words = map(plain_words, ",".join(_STOCK_WORDS.values()).split(","))
    clear = (word for word in words if re.search("stock|sold out|availab|lager|voorraad", word))
    return "|".join(word.replace(" ", " ?") for word in clear)


def is_buyable(stock: Stock) -> bool:
    return stock not in (0, SOLD_OUT)


def without_count(stock: Stock | None) -> Stock | None:
    """For a count that several sizes share, and so is not any one's."""
    return (IN_STOCK if stock else SOLD_OUT) if isinstance(stock, int) else stock


def read_row_stock(
    stock: str | None = None,
    availability: str | None = None,
    shared_stock: str | None = None,
    sold_out: str = "",
    tracked: str = "",
    backorders: str = "",
    status: str = "",
) -> Stock | None:
    """What all of a row's cells on stock come to. None is a column that the file lacks."""
    count = read_stock(stock or "")
    if count is None:
        count = without_count(read_stock(shared_stock or ""))
    state = read_stock(availability or "")
    if state == 1:  # A yes rather than a count.
        state = IN_STOCK
    if (is_sold_out := YES_OR_NO.read(sold_out)) is not None:
        state = SOLD_OUT if is_sold_out else IN_STOCK if state is None else state
    if _STATUS.get(status) is None and (state is None or _STOCK.get(status) == SOLD_OUT):
        state = _STOCK.get(status) or state
    if state is not None and not is_buyable(state):
        return 0 if isinstance(count, int) else state
    is_untracked, oversells = YES_OR_NO.read(tracked) is False, YES_OR_NO.read(backorders)
    if (stock, availability) != (None, None) and is_untracked:
        return UNCOUNTED
    if count == 0 and (oversells or state == UNCOUNTED):
        return UNCOUNTED
    return state if count is None else count


def read_row_status(
    status: str = "", visibility: str = "", variant_status: str = "", hidden: str = ""
) -> str:
    """PUBLISHED unless any cell hides it, or a blank. Raises ValueError, worded for staff."""
    # People also write "sold out" under Status, which is read as stock.
    is_stock = _STATUS.get(status) is None and is_stock_word(status)
    said = {None if is_stock else _STATUS.read(status), _STATUS.read(visibility)}
    said.add(_STATUS.read(variant_status))
    if DRAFT in said or YES_OR_NO.read(hidden):
        return DRAFT
    return PUBLISHED if PUBLISHED in said or (hidden and not (status or visibility)) else ""
