"""axe-core on every page, on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.test import Client

pytestmark = pytest.mark.browser

WITH_RESULTS = ["/search/?q=green+jumper", "/outfits/?prompt=casual", "/no-such-page/"]


def is_page(response):
    return response.status_code in {200, 404} and response.getvalue().lstrip().startswith(
        b"<!doctype"
    )


def faults_of(page):
    found = Axe().run(page).response["violations"]
    faults = [
        f"{v['id']}: {v['nodes'][0]['html'][:120]}"
        for v in found
        if v["impact"] in {"serious", "critical"}
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        faults.append("wider than the screen")
    return faults


def test_no_page_has_a_serious_violation(
    live_server, paths, page, shopper_client, staff_client, settings
):
    settings.STYLIST_URL = live_server.url  # The embed's preview loads photos from this address.
    faults, seen = {}, set()
    for client in (Client(), shopper_client, staff_client):
        cookies = [
            {"name": k, "value": c.value, "url": live_server.url} for k, c in client.cookies.items()
        ]
        page.context.add_cookies(cookies)
        for path in [*paths.values(), *WITH_RESULTS]:
            if path not in seen and is_page(client.get(path)):
                seen.add(path)
                page.goto(live_server.url + path, wait_until="networkidle")
                faults[path] = faults_of(page)
    assert len(seen) > 40
    assert {path: found for path, found in faults.items() if found} == {}
