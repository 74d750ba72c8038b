import pytest

from catalog.formats.garment_cells import plain_text, read_link, read_photos, read_sizes, read_stock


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


def test_stock_is_read_from_counts_and_words():
    assert all(map(read_stock, ["3", "1,200", "in_stock", "Yes", "preorder", ""]))
    assert not any(map(read_stock, ["0", "0.0000", "-2", "Out of stock", "sold out", "FALSE"]))


def test_sizes_get_one_spelling():
    assert read_sizes("Small, m|2xl; 8,5") == ("S", "M", "XXL", "8,5")


def test_only_web_addresses_become_links():
    assert read_link("javascript:alert(1)", "shop.example") == ""
    assert read_link("/?p=4", "https://x.example/shop") == "https://x.example/shop/?p=4"


def test_html_becomes_lines_of_text():
    html = "<style>p {}</style><p>Soft &amp; <b>warm</b></p><ul><li>Waist < 70</li></ul>"
    assert plain_text(html) == "Soft & warm\nWaist < 70"
