"""The browser's Back button, which only a browser can show."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from catalog.vision.indexer import index_catalogue
from recommender.feedback import record_feedback
from recommender.models import Origin, Shopper, Verdict
from tests.outfits import stock_shop
from tests.vision import jpeg, make_pictured_garment, picture

pytestmark = pytest.mark.browser

SLOW = {"timeout": 30_000}


@pytest.fixture
def visit(page, live_server, shopper, shopper_client):
    name = settings.SESSION_COOKIE_NAME
    session = shopper_client.cookies[name].value
    page.context.add_cookies([{"name": name, "value": session, "url": live_server.url}])
    return lambda path: page.goto(live_server.url + path)


@pytest.fixture
def stocked(shopper):
    liked, *_ = stock_shop(genders=["Female"]).values()
    record_feedback(shopper=shopper, garment=liked, verdict=Verdict.LIKED, origin=Origin.SHEET)


def open_garment(page, link):
    link.click()
    page.wait_for_url("**/garments/*/")


def press(button):
    was = button.get_attribute("aria-pressed")
    button.click()
    expect(button).not_to_have_attribute("aria-pressed", was)


def test_the_whole_list_and_ones_place_in_it_come_back_with_todays_hearts(page, visit, stocked):
    visit("/for-you/")
    cards, names = page.locator(".card"), page.locator(".card-name")
    page.get_by_role("link", name="Show me more").click()
    expect(cards.nth(30)).to_be_attached()
    listed = names.all_inner_texts()
    here, elsewhere = (cards.nth(n).locator("[id^=like]") for n in (29, 30))
    press(here)
    open_garment(page, names.nth(30))
    press(page.locator(".garment [id^=like]"))

    page.go_back()

    expect(elsewhere).to_have_attribute("aria-pressed", "true")
    expect(here).to_have_attribute("aria-pressed", "true")
    expect(elsewhere).to_be_in_viewport()
    assert names.all_inner_texts() == listed
    press(elsewhere)
    page.reload()
    expect(cards).to_have_count(24)


def test_a_page_that_the_browser_kept_alive_is_brought_up_to_date(page, visit, stocked, shopper):
    visit("/browse/")
    liked = page.locator("[id^=like][aria-pressed=true]")
    expect(liked).to_have_count(1)
    listed = page.locator(".card-name").all_inner_texts()
    shopper.feedback.all().delete()
    page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    page.wait_for_function("() => performance.getEntriesByType('navigation')[0].type == 'reload'")
    page.wait_for_load_state()
    expect(liked).to_have_count(0)
    assert page.locator(".card-name").all_inner_texts() == listed


def test_a_list_does_not_come_back_past_a_new_limit(page, visit, stocked):
    visit("/browse/")
    open_garment(page, page.locator(".card-name").first)
    Shopper.objects.update(budget=20)
    page.go_back()
    expect(page.locator(".card")).to_have_count(3)


def test_a_swapped_outfit_comes_back_as_it_now_stands(page, visit, stocked):
    visit("/outfits/?prompt=jeans")
    outfit = page.get_by_role("form", name="Outfit 1")
    pieces = outfit.locator("a.card-name")
    top = pieces.first.inner_text()
    outfit.get_by_role("button", name=f"Swap {top}").click()
    expect(pieces.first).not_to_have_text(top)
    swapped = pieces.all_inner_texts()
    outfit.get_by_role("button", name="Save").click()
    expect(outfit.get_by_role("button", name="Saved")).to_be_visible()
    outfit.get_by_role("checkbox").last.check()
    page.get_by_role("link", name="Saved").click()
    page.get_by_role("button", name="Saved").click()
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_visible()

    page.go_back()

    expect(outfit.get_by_role("button", name="Save", exact=True)).to_be_visible()
    expect(pieces).to_have_text(swapped)
    expect(outfit.get_by_role("checkbox").last).to_be_checked()


def test_a_photo_search_comes_back_and_can_be_refined(real_model, page, visit):
    for name in ("black boots", "red dress"):
        make_pictured_garment(picture(name), name=name, item="")
    index_catalogue()
    visit("/search/")
    best = page.locator(".card-name").first
    photo = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": jpeg(picture("red dress")).read()}
    page.set_input_files("[name=photo]", photo)
    expect(best).to_have_text("red dress", **SLOW)
    open_garment(page, best)

    page.go_back()

    expect(best).to_have_text("red dress")
    expect(page.get_by_role("img", name="Your photo", exact=True)).to_be_visible()
    page.fill("#q", "boots")
    page.press("#q", "Enter")
    expect(best).to_have_text("black boots", **SLOW)
    expect(page.get_by_text("What we saw")).to_be_visible()
