from django.conf import settings
from django.urls import reverse
from playwright.sync_api import expect

from tests.outfits import stock_shop


def test_a_shopper_asks_keeps_swaps_and_saves(page, live_server, shopper_client):
    stock_shop(genders=["Female"])
    name = settings.SESSION_COOKIE_NAME
    session = shopper_client.cookies[name].value
    page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
    page.goto(live_server.url + reverse("outfits"))
    page.get_by_role("searchbox").fill("jeans for the weekend")
    page.keyboard.press("Enter")
    page.wait_for_url("**prompt=jeans*")

    outfit = page.get_by_role("form", name="Outfit 1")
    pieces = outfit.locator("a.card-name")
    top, jeans = pieces.all_inner_texts()[:2]
    outfit.get_by_role("checkbox", name=f"Keep {jeans}").check()
    outfit.get_by_role("button", name=f"Swap {top}").press("Enter")
    expect(pieces.first).not_to_have_text(top)
    expect(outfit.get_by_role("button", name="Swap").first).to_be_focused()
    expect(outfit.get_by_role("checkbox", name=f"Keep {jeans}")).to_be_checked()

    outfit.get_by_role("button", name="Save").click()
    expect(outfit.get_by_role("button", name="Saved")).to_be_visible()
    page.get_by_role("link", name="Saved").click()
    expect(page.get_by_role("link", name=jeans, exact=True)).to_be_visible()
