"""The snippet in Chromium, on a shop's page at another origin."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from django.template.loader import render_to_string
from playwright.sync_api import expect

from catalog.models import Garment
from stylist.shop.models import Shop
from tests.services import HOST, free_port
from tests.stylist.api.calls import connect_shopify, through_proxy, token

pytestmark = pytest.mark.browser

THEME = """<!doctype html><html lang="en-GB"><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<style>body { color: rgb(10, 60, 20); font-family: Georgia } h2 { color: rgb(90, 0, 0) }</style>
<script>
  window.shifts = [];
  new PerformanceObserver((list) => shifts.push(...list.getEntries().map((entry) => entry.value)))
    .observe({type: "layout-shift", buffered: true});
</script>
<h1>A product</h1>SNIPPET<footer style="height: 3000px">The rest of the page</footer>"""


class ShopPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.server.html.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def visit(live_server, customers, page, settings):
    """Opens a page of the shop. The snippet is the one that staff copy, with `changes` made."""
    settings.STYLIST_URL = live_server.url
    server = ThreadingHTTPServer((HOST, 0), ShopPage)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    Shop.change(website=(address := f"http://{HOST}:{server.server_port}"))

    def visit(path, *, picks="", more="", site=live_server.url):
        snippet = render_to_string("api/snippets/any.html", {"site": site})
        snippet = snippet.replace("<stylist-picks>", f"<stylist-picks {picks}>")
        server.html = THEME.replace("SNIPPET", snippet + more)
        page.goto(address + path)

    yield visit
    server.shutdown()
    server.server_close()


def first_of(page, element):
    return page.locator(f"{element} [part=name]").first


def test_all_three_appear_in_the_themes_style_with_no_shift_and_no_cookie(visit, page):
    Garment.objects.filter(sku="Jumper1").update(name="<b>Jumper</b> 1")
    visit("/collections/knits/products/jumper-0?variant=1")
    expect(page.locator("h2")).to_have_text(["Complete the look", "More like this", "Worth a look"])
    expect(first_of(page, "stylist-look")).to_contain_text("Jeans")
    expect(first_of(page, "stylist-similar")).to_have_text("<b>Jumper</b> 1")
    expect(page.locator("stylist-picks [part=price]")).to_have_text(["£40.00"] * 8)
    expect(first_of(page, "stylist-look")).to_have_css("color", "rgb(10, 60, 20)")
    expect(first_of(page, "stylist-look")).to_have_css("font-family", "Georgia")
    expect(page.locator("h2").first).to_have_css("color", "rgb(90, 0, 0)")
    assert page.evaluate("[shifts, document.documentElement.scrollWidth]") == [[], 390]
    assert page.context.cookies() == []


def test_the_garment_is_found_by_the_sku_that_the_page_declares(visit, page):
    data = (
        '{"@graph": [{"@type": "WebSite"}, {"@type": "Product", "offers": [{"sku": "Jeans0-M"}]}]}'
    )
    scripts = "".join(f'<script type="application/ld+json">{d}</script>' for d in ("{broken", data))
    visit("/product/renamed/", more=scripts)
    expect(first_of(page, "stylist-similar")).to_have_text("Jeans 1")
    page.evaluate("history.pushState(null, '', '/products/shirt-0')")
    expect(first_of(page, "stylist-similar")).to_have_text("Shirt 1")


def test_each_customer_sees_their_own_picks_and_a_forger_sees_a_guests(visit, page):
    for signed, heading, first in (
        (token("ada@example.com"), "Picked for you", "Jumper"),
        (token("bea@example.com"), "Picked for you", "Jeans"),
        (token("bea@example.com", secret="s" * 64), "Worth a look", "Trainers"),
        ("bea@example.com", "Worth a look", "Trainers"),
    ):
        visit("/", picks=f'token="{signed}"')
        expect(page.locator("h2")).to_have_text([heading])
        expect(first_of(page, "stylist-picks")).to_contain_text(first)


def test_picks_come_through_shopifys_proxy(visit, page, customers, live_server):
    def forward(route):
        query = through_proxy(2, sent=parse_qsl(urlsplit(route.request.url).query))
        address = f"{live_server.url}/api/v1/shopify/picks?{urlencode(query, doseq=True)}"
        route.fulfill(response=route.fetch(url=address))

    connect_shopify(customers)
    page.route("**/apps/stylist/picks?*", forward)
    visit("/", picks='proxy="/apps/stylist" count="2"')
    expect(page.locator("stylist-picks [part=name]")).to_contain_text(["Jeans", "Jeans"])


def test_an_empty_list_shows_nothing_and_closes_up_unseen(visit, page):
    visit("/products/a-candle")
    expect(page.locator("h2")).to_have_text(["Worth a look"])
    page.evaluate("scrollTo(0, 2000)")
    expect(page.locator("stylist-look")).to_be_hidden()
    expect(page.locator("stylist-similar")).to_be_hidden()
    assert page.evaluate("shifts") == []


def test_a_page_that_is_not_the_shops_gets_nothing(visit, page):
    Shop.change(website="https://shop.example")
    visit("/products/jumper-0", picks=f'token="{token("ada@example.com")}"')
    expect(page.locator("stylist-picks")).to_be_hidden()
    expect(page.locator("li")).to_have_count(0)


def test_no_space_is_held_while_stylist_is_down(visit, page):
    visit("/products/jumper-0", site=f"http://{HOST}:{free_port()}")
    assert page.locator("footer").bounding_box()["y"] < 200
