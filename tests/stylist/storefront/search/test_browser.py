"""Choosing, cropping and pasting a photo, which only a browser can show."""

import pytest
from playwright.sync_api import expect

from catalog.vision.indexer import index_catalogue
from tests.factories import PASSWORD
from tests.journeys.steps import sign_in
from tests.vision import jpeg, make_pictured_garment, picture, side_by_side

pytestmark = pytest.mark.browser

PASTE = """bytes => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([new Uint8Array(bytes)], "pasted.jpg", {type: "image/jpeg"}));
  document.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
}"""


def test_a_photo_is_chosen_cropped_by_dragging_and_replaced_by_pasting(
    real_model, live_server, page, shopper
):
    for name in ("black boots", "red dress", "tan bag"):
        make_pictured_garment(picture(name), name=name, item="")
    index_catalogue()
    sign_in(page, live_server.url, shopper.user.email, PASSWORD)
    page.goto(f"{live_server.url}/search/")
    best = page.locator(".card-name").first

    photo = jpeg(side_by_side("black boots", "red dress")).read()
    page.set_input_files(
        "[name=photo]", {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo}
    )
    expect(page.get_by_text("What we saw")).to_be_visible(timeout=30_000)
    for start, name in ((0.01, "black boots"), (0.51, "red dress")):
        box = page.locator("canvas").bounding_box()
        page.mouse.move(box["x"] + start * box["width"], box["y"] + 2)
        page.mouse.down()
        page.mouse.move(box["x"] + (start + 0.48) * box["width"], box["y"] + box["height"] + 20)
        page.mouse.up()
        expect(best).to_have_text(name, timeout=30_000)

    page.evaluate(PASTE, list(jpeg(picture("tan bag")).read()))
    expect(best).to_have_text("tan bag", timeout=30_000)

    page.fill("#q", "boots")
    page.press("#q", "Enter")
    expect(best).to_have_text("black boots", timeout=30_000)
    expect(page.get_by_text("What we saw")).to_be_visible()
