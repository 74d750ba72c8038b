import pytest

from catalog.variants import first_variants
from tests.catalog.formats.conftest import offer

SHOPIFY = """
    Handle,Title,Body (HTML),Status,Option1 Name,Option1 Value,Option2 Name,Option2 Value,\
Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Image Src,Image Position,\
Variant Image,Gift Card,Fabric (product.metafields.shopify.fabric)
    tee,Pocket tee,<p>Soft</p>,active,Color,Red,Size,Small,T-R-S,shopify,0,15,b.jpg,2,r.jpg,,\
cotton; linen
    tee,,,,,Red,,Medium,T-R-M,shopify,2,20,a.jpg,1,r.jpg,,
    tee,,,,,Navy,,Small,T-N-S,shopify,-1,20,r.jpg,3,n.jpg,,
    tee,,,,,,,,,,,,n.jpg,4,,,
    coat,Wool coat,,draft,Title,Default Title,,,,,0,90,,,,,
    treat,A treat,,active,Title,Default Title,,,,,0,25,,,,true,
"""
WOOCOMMERCE = """
    ID,Type,SKU,Name,Published,In stock?,Regular price,Sale price,Date sale price ends,Images,\
Parent,Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s),Length (in)
    1,variable,HOOD,Hoodie,1,1,,,,"a.jpg, b.jpg",,Color,"Red, Blue",Size,"S, M",10
    2,variation,HOOD-R,Hoodie - Red,1,1,45,40,,b.jpg,id:1,Color,Red,Size,,
    3,variation,,Hoodie - Blue,1,0,45,30,2001-01-01,,HOOD,Color,Blue,Size,S,
    4,"simple, virtual",SONG,Single,1,1,2,,,,,,,,,
    5,simple,CAP,Cap,-1,1,9,,,,,,,,,
    6,variation,LOST,Lost,1,1,9,,,,id:99,,,,,
"""
MAGENTO = """
    sku,store_view_code,product_type,name,price,url_key,visibility,qty,base_image,\
additional_attributes,configurable_variations
    J-S,,simple,Jacket-S,50,j-s,Not Visible Individually,0,/j/a.jpg,"size=S,color=Red",
    J-M,,simple,Jacket-M,50,j-m,Not Visible Individually,5,/j/a.jpg,"size=M,color=Red",
    J,,configurable,Jacket,50,jacket,"Catalog, Search",0,/j/a.jpg,"material=Wool|Nylon,sale=No",\
"sku=J-S,size=S,color=Red|sku=J-M,size=M,color=Red"
    J,de,configurable,Jacke,,,,,,,
"""
GOOGLE = """
    <rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>
    <item><g:id>1</g:id><g:item_group_id>007</g:item_group_id><title>Oxford shirt - S</title>
      <g:shipping><g:price>4.99 USD</g:price></g:shipping><g:price>75.00 USD</g:price>
      <g:color>Blue</g:color><g:size>S</g:size><g:availability>out_of_stock</g:availability>
      <g:image_link>https://x.example/a</g:image_link>
      <g:additional_image_link>https://x.example/b</g:additional_image_link>
      <g:additional_image_link>https://x.example/c</g:additional_image_link></item>
    <item><g:id>2</g:id><g:item_group_id>007</g:item_group_id><title>Oxford shirt - M</title>
      <g:price>75.00 USD</g:price><g:color>Blue</g:color><g:size>M</g:size></item>
    <item><g:id>3</g:id><title>Romper</title><g:age_group>toddler</g:age_group></item>
    </channel></rss>
"""


def test_shopify_variants_fold_into_a_garment_for_each_colour(read):
    reading = read(SHOPIFY, shop_address="shop.example")
    red, navy, _, _ = reading.drafts
    assert (reading.format, reading.product_count) == ("Shopify", 3)
    assert (red.key, red.sku, offer(red).price, offer(red).sizes) == ("tee/red", "tee-red", 20, "M")
    assert [(v.sku, v.size, v.price, v.stock) for v in red.variants] == [
        ("T-R-S", "S", 15, 0),
        ("T-R-M", "M", 20, 2),
    ]
    assert (navy.sku, navy.name, offer(navy).in_stock) == ("T-N-S", "Pocket tee", False)
    assert navy.attributes["material"] == "Cotton|Linen"
    assert navy.link == "https://shop.example/products/tee"


def test_a_colour_gets_its_own_photos_then_the_shared_ones_in_order(read):
    red, navy, _, _ = read(SHOPIFY).drafts
    assert (red.photos, navy.photos) == (("r.jpg", "a.jpg", "b.jpg"), ("n.jpg", "a.jpg", "b.jpg"))


def test_shopify_drafts_gift_cards_and_untracked_stock(read):
    _, _, coat, treat = read(SHOPIFY).drafts
    assert (coat.status, offer(coat).in_stock, treat.audience) == ("draft", True, "not_clothing")


def test_shopify_s_newer_headers_read_the_same(read):
    newer = SHOPIFY
    for old, new in {
        "Handle": "URL handle",
        "Body (HTML)": "Description",
        "Variant Inventory Qty": "Inventory quantity",
        "Variant Image": "Variant image URL",
        "Image Src": "Product image URL",
        "Variant Inventory Tracker": "Inventory tracker",
        "Variant SKU": "SKU",
        "Variant Price": "Price",
    }.items():
        newer = newer.replace(old, new)
    assert read(newer).drafts == read(SHOPIFY).drafts


def test_without_the_shop_s_address_links_are_not_given(read):
    reading = read(SHOPIFY)
    assert reading.needs_shop_address
    assert reading.drafts[0].link == ""


def test_woocommerce_variations_find_their_parent_by_id_or_sku(read):
    reading = read(WOOCOMMERCE, shop_address="https://shop.example/")
    red, blue, song, cap = reading.drafts
    assert (red.name, offer(red).price, offer(red).sizes, red.photos) == (
        "Hoodie",
        40,
        "S|M",
        ("b.jpg", "a.jpg"),
    )
    assert (blue.product, offer(blue).price, offer(blue).in_stock) == ("HOOD", 45, False)
    assert red.link == blue.link == "https://shop.example/?p=1"
    assert (song.audience, cap.status, cap.key) == ("not_clothing", "draft", "CAP")
    assert "length" not in red.attributes
    assert reading.problems == [(7, "Its parent product “id:99” is not in the file.")]


def test_magento_variants_take_the_parent_s_name_and_packed_attributes(read):
    (jacket,) = read(MAGENTO, shop_address="shop.example").drafts
    assert (jacket.sku, jacket.name, offer(jacket).sizes, jacket.status) == (
        "J",
        "Jacket",
        "M",
        "published",
    )
    assert jacket.attributes["material"] == "Wool|Polyamide"
    assert jacket.link == "https://shop.example/jacket.html"


def test_a_google_feed_folds_by_group_and_ignores_the_shipping_price(read):
    shirt, romper = read(GOOGLE).drafts
    assert (shirt.product, shirt.name, offer(shirt).price, offer(shirt).sizes) == (
        "007",
        "Oxford shirt",
        75,
        "M",
    )
    assert [photo[-1] for photo in shirt.photos] == ["a", "b", "c"]
    assert (romper.key, romper.audience) == ("3", "children")


def test_our_export_is_taken_as_it_stands(read):
    (draft,) = read("""
        sku,name,description,colour,status,variants,import_key
        A,'=Red dress,a <b> c,,retired,"[{""sku"":""A-S"",""size"":""S"",""in_stock"":true}]",a/red
    """).drafts
    assert (draft.key, draft.name, draft.description) == ("a/red", "=Red dress", "a <b> c")
    assert (draft.attributes, draft.status) == ({}, "retired")
    assert [(v.sku, v.size, v.in_stock) for v in first_variants(draft)] == [("A-S", "S", True)]


@pytest.mark.parametrize("content", [SHOPIFY, WOOCOMMERCE, MAGENTO])
def test_header_case_does_not_matter(read, content):
    header, body = content.lstrip("\n").split("\n", 1)
    assert read(f"{header.upper()}\n{body}").drafts == read(content).drafts
