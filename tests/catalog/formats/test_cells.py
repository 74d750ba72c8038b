import pytest

from catalog.formats.garment_cells import plain_text, read_link, read_photos
from catalog.formats.size_cells import read_sizes, without_options
from catalog.formats.stock_cells import is_buyable, read_row_status, read_stock


@pytest.mark.parametrize(
    "photos",
    [
        ("https://x.example/w_300,h_200/a.jpg", "https://x.example/b?size=1,2"),
        ("red dress.jpg", "back.JPEG"),
    ],
)
@pytest.mark.parametrize("between", [",", ", ", "|", "; "])
def test_photo_lists_are_split_but_not_inside_urls(photos, between):
    assert read_photos(between.join(photos)) == photos


@pytest.mark.parametrize(
    "text", ["3", "1,200", "in_stock", "Yes", "preorder", "about 3", "10+", "2 left", "Auf Lager"]
)
def test_counts_and_words_that_mean_in_stock(text):
    assert is_buyable(read_stock(text))


@pytest.mark.parametrize(
    "text",
    ["0", "0.0000", "-2", "Out of stock", "FALSE", "oos", "Nil", "no stock", "0 left", "Épuisé"],
)
def test_counts_and_words_that_mean_sold_out(text):
    assert not is_buyable(read_stock(text))


@pytest.mark.parametrize(
    "text", ["ask", "?", "-", "n/a", "#N/A", "<5", "x", "0-5", "due 3 May", "2030-01-05"]
)
def test_other_stock_is_reported(text):
    with pytest.raises(ValueError, match="stock"):
        read_stock(text)


def test_a_status_is_known_or_reported():
    assert [read_row_status(word) for word in ("Live", "pending", "")] == ["published", "draft", ""]
    assert read_row_status("active", visibility="hidden") == "draft"
    with pytest.raises(ValueError, match="status"):
        read_row_status("embargoed")


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("Small, m|2xl; 8,5", ("S", "M", "XXL", "8,5")),
        ("XS/S/M", ("XS", "S", "M")),
        ("8 10 12", ("8", "10", "12")),
        ("S/M", ("S/M",)),
        ("340|030", ("W34 L30",)),
        ("030|034", ("W30 L34",)),
        ("110|00W", ("11",)),
        ("075/00M", ("7.5",)),
        ("0XL|0OS", ("XL",)),
        ("1FM|0OS", ("One size",)),
    ],
)
def test_sizes_get_one_spelling(text, sizes):
    assert read_sizes(text) == sizes


@pytest.mark.parametrize(
    "name",
    [
        "Red Tee - M",
        "Red Tee - Red / M",
        "Red Tee - M / Red",
        "Red Tee (M)",
        "Red Tee, size M",
        "Red Tee",
    ],
)
def test_a_variants_options_are_no_part_of_the_name(name):
    assert without_options(name, "M", "Red") == "Red Tee"
    assert without_options("Model M", "M", "") == "Model M"


def test_only_web_addresses_become_links():
    assert read_link("javascript:alert(1)", "shop.example") == ""
    assert read_link("/?p=4", "https://x.example/shop") == "https://x.example/shop/?p=4"


def test_html_becomes_lines_of_text():
    html = "<style>p {}</style><p>Soft &amp; <b>warm</b></p><ul><li>Waist < 70</li></ul>"
    assert plain_text(html) == "Soft & warm\nWaist < 70"


def test_a_count_may_have_a_mark_for_thousands():
    assert list(map(read_stock, ["1,200", "1 200", "5.0000", "5.000"])) == [
        1200,
        1200,
        5,
        "in stock",
    ]
