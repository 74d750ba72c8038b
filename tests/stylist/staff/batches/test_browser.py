from playwright.sync_api import expect

from catalog.models import Garment
from tests.uploading import photo_bytes, write


def drop(page, path):
    """Drag a file or a folder from the desktop onto the drop zone."""
    box = page.locator(".dropzone").bounding_box()
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        at = {"x": box["x"] + 10, "y": box["y"] + 10}
        browser.send("Input.dispatchDragEvent", {"type": step, "data": data, **at})


def test_a_dropped_folder_is_mapped_corrected_and_published(
    page, live_server, staff_client, tmp_path
):
    write(tmp_path / "stock.csv", "Ref,Was es ist,Bild\nA1,Red wool coat,photos/a1.png\n")
    write(tmp_path / "photos/a1.png", photo_bytes())
    session = {"name": "sessionid", "value": staff_client.cookies["sessionid"].value}
    page.context.add_cookies([{**session, "url": live_server.url}])
    page.goto(f"{live_server.url}/staff/uploads/")
    drop(page, tmp_path)
    expect(page.locator("#files")).not_to_have_value("")
    page.get_by_role("button", name="Upload").click()

    page.get_by_label("Name", exact=True).select_option("Was es ist")
    expect(page.locator("#id_name + [data-sample]")).to_have_text("Red wool coat")
    page.get_by_role("button", name="Use these columns").click()

    price = page.get_by_label("Price of Red wool coat")
    price.wait_for()
    page.route("**/entries/**", lambda route: route.abort())
    price.fill("120")
    price.blur()
    expect(price).to_have_attribute("aria-invalid", "true")
    page.unroute("**/entries/**")
    page.get_by_role("button", name="Try again").click()
    expect(price).to_have_value("120.00")
    expect(page.get_by_role("columnheader", name="Price")).to_have_css("position", "sticky")

    page.get_by_label("Colour of Red wool coat").fill("gray")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Colour of Red wool coat")).to_have_value("Grey")
    expect(page.get_by_label("Sleeve of Red wool coat")).to_be_focused()
    page.keyboard.type("long sleeved")
    page.get_by_role("button", name="Publish quietly").click()

    page.get_by_role("heading", name="It’s in the shop").wait_for()
    garment = Garment.objects.on_sale().get()
    assert (garment.colour, garment.sleeve, len(garment.photos)) == ("Grey", "Long", 1)
