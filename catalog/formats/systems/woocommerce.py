"""WooCommerce's product CSV. A variation names its parent by "id:12" or by sku.

Its headers are in the shop's language, and its cells in English. The spellings here are those of
its English, German, French, Spanish, Italian and Dutch translations, old and new.
"""

import re
import unicodedata
from urllib.parse import quote

import pandas as pd

from catalog.attributes import ATTRIBUTES
from catalog.formats.drafts import NO_BASKET, WOOCOMMERCE
from catalog.formats.export_format import Format, numbered
from catalog.formats.garment_cells import slug
from catalog.formats.row_structures import fold_parents
from catalog.language.hints import NOT_CLOTHING
from core.tables.frames import map_distinct
from core.tables.table import Table, first_filled

_TYPES = "simple|variable|variation|grouped|external"
_COLUMNS = {
    "variant_id": "ID",
    "type": "Type, Typ, Tipo",
    "parent": "Parent, Übergeordnetes Produkt, Superior, Genitore, Hoofd",
    "sku": "SKU, Artikelnummer, UGS, COD",
    "name": "Name, Nom, Nombre, Nome, Naam",
    "description": """Description, Beschreibung, Descripción, Descrizione, Beschrijving, Short
        description, Kurzbeschreibung, Description courte, Descripción corta, Breve descrizione,
        Korte beschrijving, Korte omschrijving""",
    "status": "Published, Veröffentlicht, Publié, Publicado, Pubblicato, Gepubliceerd",
    "visibility": """Visibility in catalog, Visibility in catalogue, Sichtbarkeit im Katalog,
        Visibilité dans le catalogue, Visibilidad en el catálogo, Visibilità nel catalogo,
        Zichtbaarheid in catalogus""",
    "price": """Regular price, Regulärer Preis, Tarif régulier, Precio normal, Prezzo di listino,
        Reguliere prijs""",
    "sale_price": """Sale price, Angebotspreis, Tarif promo, Precio rebajado, Prezzo in offerta,
        Actieprijs""",
    "sale_starts": """Date sale price starts, Datum an dem Angebotspreis beginnt, Date de début de
        promo, Día en que empieza el precio rebajado, Data di partenza del prezzo in saldo,
        Startdatum actieprijs""",
    "sale_ends": """Date sale price ends, Datum an dem Angebotspreis endet, Date de fin de promo,
        Día en que termina el precio rebajado, Data in cui termina l'offerta, Termine data del
        prezzo di vendita, Einddatum actieprijs""",
    "availability": """In stock?, Vorrätig?, En stock ?, ¿Existencias?, ¿En inventario?,
        Op voorraad?""",
    "stock": "Stock, Bestand, Lager, Inventario, Magazzino, Voorraad",
    "backorders": """Backorders allowed?, Lieferrückstande erlaubt?, Lieferrückstände erlaubt?,
        Autoriser les commandes de produits en rupture ?, ¿Permitir reservas de productos
        agotados?, Abilita gli ordini arretrati?, Nabestellingen toestaan?""",
    "collections": "Categories, Kategorien, Catégories, Categorías, Categorie, Categorieën",
    "tags": "Tags, Schlagwörter, Étiquettes, Etiquetas, Etichette, Tag",
    "brand": "Brands, Marken, Marques, Marcas, Marchi, Merken",
    "photos": "Images, Bilder, Imágenes, Immagine, Immagini, Afbeeldingen",
    "link": "External URL, Externe URL, URL externe, URL externa, URL esterno, URL esterna",
    "link_query": "Link query",  # Only its API gives this.
}
_OPTIONS = (
    """Attribute {n} name, Attribut {n} Name, Nom de l'attribut {n}, Nombre del atributo {n}, Nome
    dell'attributo {n}, Attributo {n} nome, Attribuut {n} naam, Naam eigenschap {n}""",
    """Attribute {n} value(s), Attribut {n} Wert(e), Valeur(s) de l'attribut {n}, Valor(es) del
    atributo {n}, Valore dell'attributo {n}, Attributo {n} valuta(e), Attribuut {n} waarde(n),
    Waarde eigenschap {n}""",
)
_IS_GLOBAL = """Attribute {n} global, Attribut {n} Global, Atributo global {n},
    Attributo {n} globale, Attribuut {n} globaal, Globale eigenschap {n}"""


def is_export(file: Table) -> bool:
    """Staff may export only some columns, so the cells under Type are what tells."""
    types = file.get(*_COLUMNS["type"].split(",")).head(50)
    return PRODUCTS.recognises(file) and any(types.str.match(_TYPES, case=False))


def _arrange(fields: Table, file: Table) -> pd.DataFrame:
    rows, types = fields.frame, fields.get("type").str.lower()
    ids, skus = fields.get("variant_id"), fields.get("sku")
    by_id = ("id:" + ids).where(ids != "", "")
    name_slugs = map_distinct(fields.get("name"), slug)
    rows["product"], rows["store_id"] = first_filled(skus, by_id, name_slugs), ids
    page = ("/?p=" + ids).where(ids != "", "/product/" + name_slugs + "/")
    rows["link"] = first_filled(fields.get("link"), page.where((ids + name_slugs) != "", ""))
    # A grouped product is a page that lists others, and has nothing of its own to wear.
    rows["audience"] = fields.blank().mask(types.str.contains("virtual|grouped"), NOT_CLOTHING)
    if "description" in rows:  # The exporter spells line breaks out.
        rows["description"] = map_distinct(rows["description"], lambda t: t.replace("\\n", "\n"))
    for field in rows.columns.intersection(["size", *ATTRIBUTES]):
        rows[field] = map_distinct(rows[field], _list_values)
    rows["is_priced"] = fields.get("price", "sale_price").mask(types.str.contains("external"), "1")

    is_variation = types.str.contains("variation")
    products = [*skus[~is_variation].items(), *by_id[~is_variation].items()]
    row_of = {reference: row for row, reference in products if reference}
    references = fields.get("parent")
    parents = map_distinct(references, lambda key: row_of.get(key) or row_of.get(f"id:{key}", 0))
    parents = parents.where(is_variation, 0)
    message = "Its parent product “" + references + "” is not in the file."
    message = message.mask(references == "", "It is a variation, but names no parent product.")
    rows["problem"] = message.where(is_variation & (parents == 0), "")
    query, is_open = _read_choices(file)
    if "link_query" not in rows:
        rows["link_query"] = query.where(is_variation, "")
    # A basket link names a variation by its id alone, which leaves an "Any size" undecided.
    is_unaddable = types.str.contains("external|grouped") | (is_variation & is_open)
    is_unaddable |= parents.isin(set(parents[is_unaddable]) - {0})
    rows["basket"] = (fields.blank() + WOOCOMMERCE).mask(is_unaddable, NO_BASKET)
    rows = fold_parents(rows, parents)
    if "price" in rows:  # WooCommerce sells nothing that has no price.
        rows["availability"] = Table(rows).get("availability").mask(rows["is_priced"] == "", "0")
    return rows


def _read_choices(file: Table) -> tuple[pd.Series, pd.Series]:
    """The query that picks each row's attributes, and whether it leaves any of them open."""
    queries, is_open = file.blank(), file.blank() != ""
    pairs = zip(*(numbered(file, headers) for headers in _OPTIONS), strict=False)
    for number, (name, value) in enumerate(pairs, 1):
        names, values = file.get(*name), file.get(*value)
        marks = file.get(*_IS_GLOBAL.replace("{n}", str(number)).split(","))
        choices = pd.Series(zip(names, values, marks, strict=True), names.index, object)
        queries = queries + map_distinct(choices, lambda choice: _choice_query(*choice))
        is_open = is_open | ((names != "") & (values == ""))
    return queries.str.lstrip("&"), is_open


def _choice_query(name: str, value: str, is_global: str) -> str:
    """A shared attribute goes by slugs, and a product's own by its words. If in doubt, both."""
    if not (name and value):
        return ""
    key = quote(_url_slug(name))
    shared = f"&attribute_pa_{key}={quote(_url_slug(value))}"
    own = f"&attribute_{key}=" + quote(value.replace("\\,", ","), safe="")
    return {"1": shared, "0": own}.get(is_global, shared + own)


def _url_slug(text: str) -> str:
    """As WordPress makes one, unless staff have typed another."""
    letters = unicodedata.normalize("NFKD", text.replace("ß", "ss"))
    return slug(re.sub(r"[\u0300-\u036f'’,]", "", letters))


def _list_values(cell: str) -> str:
    return re.sub(r"(?<!\\),(?!5\b)", "|", cell).replace("\\,", ",")


PRODUCTS = Format(
    name="WooCommerce",
    known_by=(",".join(_COLUMNS[field] for field in ("price", "parent", "visibility")),),
    columns=_COLUMNS,
    words={
        "status": {"2": "pending"},
        "stock": {"parent": ""},  # The product counts its variations together.
        "backorders": {"notify": "yes"},
    },
    options=_OPTIONS,
    harmless=r"^m[eé]ta|attrib|eigenschap",
    arrange=_arrange,
)
