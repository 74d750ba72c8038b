"""The parts of the shopper's pages that only a browser can show."""

import pytest
from playwright.sync_api import expect

from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from tests.factories import PASSWORD, make_garment
from tests.journeys.steps import sees, sign_in

pytestmark = pytest.mark.browser


@pytest.fixture
def signed_in(live_server, page, shopper):
    garments = [make_garment(style=f"Style {number % 9}") for number in range(40)]
    record_feedback(
        shopper=shopper, garment=garments[0], verdict=Verdict.LIKED, origin=Origin.SHEET
    )
    sign_in(page, live_server.url, shopper.user.email, PASSWORD)
    return page


def test_arrow_keys_rate_and_backspace_undoes(signed_in, live_server, shopper):
    page = signed_in
    page.goto(f"{live_server.url}/rate/")
    for key, verdict in (("ArrowRight", "Liked"), ("ArrowLeft", "Disliked")):
        name = page.locator(".card-name").inner_text()
        page.keyboard.press(key)
        sees(page, f"{verdict}: {name}.")
        expect(page.locator(".htmx-settling, .htmx-added")).to_have_count(0)
    page.keyboard.press("Backspace")
    expect(page.locator(".card-name")).to_have_text(name)
    assert [given.verdict for given in shopper.feedback.filter(origin=Origin.RATE)] == [
        Verdict.LIKED
    ]


def test_a_like_by_keyboard_keeps_its_place_and_more_loads_below(signed_in, live_server, shopper):
    page = signed_in
    page.goto(f"{live_server.url}/for-you/")
    like = page.locator(".card").nth(5).get_by_role("button", name="Like:")
    like.press("Enter")
    expect(like).to_have_attribute("aria-pressed", "true")
    expect(like).to_be_focused()
    assert shopper.feedback.filter(origin=Origin.FOR_YOU, verdict=Verdict.LIKED).count() == 1
    page.get_by_role("link", name="Show me more").click()
    expect(page.locator(".card")).to_have_count(38)
