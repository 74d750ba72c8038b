"""What an unread column looks like if it bears on price, stock, status or size.

The patterns see headers and cells in lower case, without accents or punctuation.
"""

from catalog.formats.stock_cells import stock_word_pattern
from core.tables.columns import Lookalike

_AMOUNT = r"(\D{1,4} ?)?\d[\d ]*(\D{1,4})?"
_COUNT_OR_WORD = rf"\d[\d ]*( \w+)?|y|n|yes|no|true|false|{stock_word_pattern()}"
_FLAG = "y|n|yes|no|true|false|0|1|x|ja|nein|oui|non|si|nee"
_DATE = r".*\d.*\d.*\d.*\d.*"

_PRICE = (
    r"price|preis|\bprix|precio|prezzo|prijs|\bpreco|\bcena\b|\bpris\b|\b(rrp|msrp|mrp|pvp|uvp)\b"
)
_CURRENCY = r"\b(usd|eur|gbp|inr|aud|cad|chf|nzd|sek|dkk|nok|pln)\b"
_NOT_FOR_SHOPPERS = (
    r"\b(cost|wholesale|trade|buy(ing)?|purchase|supplier|shipping|delivery|postage|id|code|"
    r"currency|date|range|band|tier|margin|per|min|max|minimum|maximum)\b|einkauf"
)
_SALE = (
    r"\b(sale|promo\w*|offer|special|discount(ed)?|reduced|clearance|markdown|deal|solde\w*|"
    r"oferta|saldo)\b|angebot|actie"
)
_ABOUT_SALES = (
    r"\b(units?|qty|quantity|count|volume|id|code|channel|rank|start\w*|end\w*|from|to|until|"
    r"date|expir\w*|begin\w*|period)\b"
)
_PAID = r"\b(new|now|final|current|actual|selling|online|web|incl?|gross)\b"

PRICE = (
    Lookalike(
        header=rf"{_PRICE}|^(cost|costs|amount|retail|value|now)$|{_CURRENCY}",
        unless=rf"{_SALE}|.({_NOT_FOR_SHOPPERS})|cost price|wholesale|shipping",
        cells=_AMOUNT,
    ),
    Lookalike(cells=rf"\d[\d ]* {_CURRENCY}", unless=rf"{_SALE}|{_NOT_FOR_SHOPPERS}"),
    Lookalike(
        header=rf"(?=.*({_PRICE}))(?=.*({_PAID}|{_CURRENCY}))",
        unless=rf"{_SALE}|{_NOT_FOR_SHOPPERS}|\b(rrp|msrp|mrp)\b",
        cells=_AMOUNT,
        even_if_read=True,
    ),
)
_DISCOUNT = (
    r"^(sale |promo )?(discount|reduction|rabatt|remise|descuento|sconto|korting)"
    r"( amount| value)?$|^(amount )?off$"
)
_SHARE = r"\b(percent\w*|per cent|pct|rate)\b"
SALE_PRICE = (
    Lookalike(
        header=rf"{_SALE}|^now$",
        unless=rf"{_ABOUT_SALES}|{_DISCOUNT}|{_SHARE}",
        cells=rf"(?![01]$){_AMOUNT}",
    ),
)
DISCOUNT = (Lookalike(header=_DISCOUNT, cells=rf"(?!0$){_AMOUNT}"),)
DISCOUNT_PERCENT = (
    Lookalike(
        header=rf"(?=.*\b(discount|off|reduction)\b)(?=.*{_SHARE})", cells=rf"(?!0$){_AMOUNT}"
    ),
)
SALE_STARTS = (
    Lookalike(header=rf"(?=.*({_SALE}))(?=.*\b(start\w*|from|begin\w*)\b)", cells=_DATE),
)
SALE_ENDS = (
    Lookalike(
        header=rf"(?=.*({_SALE}))(?=.*\b(end\w*|to|until|expir\w*|dates?|period)\b)", cells=_DATE
    ),
)

_GONE = r"\b(sold out|out of stock|oos|unavailable)\b"
_STOCK = (
    r"stock|\b(qty|quantity|inventory|inv|avail\w*|on hand|soh|units|remaining|left|reserved|"
    r"committed|allocated|menge|anzahl|quantite|cantidad|quantita|aantal|existencias|giacenza|"
    r"disponib\w*)\b|bestand|lager|voorraad|verfugbar"
)
_NOT_A_STOCK_LEVEL = (
    rf"{_GONE}|\b(min\w*|max\w*|low|re ?order|safety|incoming|on order|due|sold|sales?|pack|case|"
    r"box|alert|threshold|notify|code|id|no|number|value|date|track\w*|policy|manage|per|"
    r"colou?rs?|sizes?|stockists?|stockings?|faible|bass[ao]|bajo|geringe|lage)\b"
)
STOCK = (
    Lookalike(header=_STOCK, unless=_NOT_A_STOCK_LEVEL, cells=_COUNT_OR_WORD, even_if_read=True),
    Lookalike(header=r"^(count|pieces|pcs|balance|x*[sl]|m)$", cells=r"\d+"),
    Lookalike(cells=stock_word_pattern(), unless=_GONE, even_if_read=True),
)
SOLD_OUT = (Lookalike(header=rf"{_GONE}|^sold$", cells=_FLAG),)

STATUS = (
    Lookalike(
        header=r"\b(status|publish\w*|active|visib\w*|enabled|online|live|listed|for sale|show|"
        r"estado|statut|stato|aktiv|actif|activo|attivo|actief)\b",
        unless=r"\b(tax|stock|order|image|photo|sync|import|shipping|date|at|price|only)\b",
        cells=r"\D{1,20}|\d",
    ),
    Lookalike(cells="(un)?published|draft|(in)?active|archived|hidden|discontinued"),
)
HIDDEN = (
    Lookalike(
        header=r"\b(hidden|hide|archived?|discontinued|disabled|deleted|retired)\b", cells=_FLAG
    ),
)

_LETTER_SIZE = r"x*[sl]|m|\dx[sl]|small|medium|large"
SIZE = (
    Lookalike(
        header=r"\b(sizes?|sizing|sz|waist|talla|taille|taglia|pointure)\b|grosse|maat\b",
        unless=r"\b(guide|chart|model|type|system|group|file|image|pack|id|code)\b",
        cells=rf".{{1,12}}|(({_LETTER_SIZE}|\d\w{{0,3}}|uk|eu|us)( |$))+",
    ),
    Lookalike(cells=rf"(({_LETTER_SIZE})( |$))+", unless=r"gender|sex|code|width|pack"),
)

CUSTOMER = (
    Lookalike(
        header=r"^((customer|billing|buyer|contact|subscriber|shopper) )?e ?mail( address)?$",
    ),
    Lookalike(
        header=r"^order (id|number|no|date|status|total)$|^line ?item|^financial status|"
        r"^(customer|buyer|billing|shipping) (name|id)|^accepts|^(first|last) name$|^liked$|"
        r"^transaction id|^bestellnummer$",
    ),
)
