"""Visit a running shop's pages over HTTP: one at a time for their speed, or many at once."""

import itertools
import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection
from typing import Any

import numpy as np
from urllib3 import encode_multipart_formdata

from benchmarks.search_speed import as_upload
from stylist.demo.collection import sample_pictures

SHOPPER_PAGES = {
    "Picking sheet": "/pick/2/",
    "For you": "/for-you/",
    "A like": "/garments/{garment}/verdict/",
    "Rate more": "/rate/",
    "Browse": "/browse/?page=2",
    "Browse, filtered": "/browse/?item=Top&colour=Black",
    "Garment": "/garments/{garment}/",
    "More like this": "/garments/{garment}/similar/",
    "Complete the look": "/garments/{garment}/look/",
    "Search by words": "/search/?q=blue+linen+shirt+for+holiday+{garment}",
    "Search, with a refusal": "/search/?q=new+jacket+for+work,+not+leather,+under+{garment}",
    "Search by photo": "/search/",
    "Outfits": "/outfits/?prompt=a+warm+evening+out+{garment}",
    "Saved outfits": "/outfits/saved/",
    "Your style": "/you/",
    "Your picks": "/you/picks/",
    "Your photos": "/you/photos/",
    "Settings": "/you/settings/",
    "Unsubscribe": "/m/{token}/unsubscribe/",
}
STRANGER_PAGES = {
    "Welcome": "/",
    "Sign up": "/account/signup/",
    "Sign in": "/account/login/",
    "Visitor: sizes": "/start/sizes/",
    "Visitor: picking sheet": "/start/pick/1/",
    "Visitor: picks": "/start/picks/",
}
API_CALLS = {
    "API: trending": "/api/v1/trending",
    "API: picks": "/api/v1/picks",
    "API: feedback": "/api/v1/feedback",
    "API: similar": "/api/v1/similar?sku={product}",
    "API: looks": "/api/v1/looks?sku={sku}",
    "API: search": "/api/v1/search?q=floral+dress+under+{garment}",
}
STAFF_PAGES = {
    "Home": "/staff/",
    "Uploads": "/staff/uploads/",
    "Review": "/staff/uploads/{batch}/",
    "Vocabulary": "/staff/vocabulary/",
    "A term": "/staff/vocabulary/{term}/",
    "Stock feed": "/staff/feed/",
    "Mail": "/staff/mail/",
    "A mailing": "/staff/mail/{mailing}/",
    "Mail preview": "/staff/mail/preview/",
    "Weekly email": "/staff/mail/preview/body/?kind=weekly",
    "Arrivals email": "/staff/mail/preview/body/?kind=arrivals",
    "Invitation email": "/staff/mail/preview/body/?kind=invitation",
    "Invitations": "/staff/mail/invitations/",
    "Customers": "/staff/customers/",
    "Find a customer": "/staff/customers/all/?q=shopper12",
    "A customer": "/staff/customers/all/{customer}/",
    "An edit": "/staff/customers/all/{customer}/edit/",
    "Write a campaign": "/staff/mail/write/",
    "Picks for a mail tool": "/staff/picks/",
    "Results": "/staff/results/",
    "Results by mailing": "/staff/results/mailings/",
    "Holdout tests": "/staff/results/tests/",
    "Embed": "/staff/embed/",
    "API keys": "/staff/api-keys/",
    "Colleagues": "/staff/colleagues/",
    "Store": "/staff/store/",
    "Photo tags": "/staff/tags/",
    "Labels": "/staff/labels/",
    "A label": "/staff/labels/{label}/",
    "Looks": "/staff/looks/",
    "Build a look": "/staff/looks/new/",
    "Shop": "/staff/shop/",
}
BROWSING = ["For you", "A like", "Garment", "Browse", "Rate more"]
AFTER_A_DROP = ["For you", "Search, with a refusal", "Outfits", "API: similar"]
CSRF = "a" * 32
AT_ONCE = 8


Visitor = dict[str, Any]
Change = Callable[[str], None]  # makes one of `benchmarks.shop_changes`, and waits for it


@dataclass(frozen=True)
class Timing:
    """Milliseconds: the slowest first visit, and the 95th percentile of the others."""

    first: float
    usual: float

    def __str__(self) -> str:
        return f"{self.first:,.0f} / {self.usual:,.0f}"


class Browser:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)

    def fetch(self, path: str, visitor: Visitor) -> str:
        headers = {"Cookie": f"{visitor['cookie']}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        body: str | bytes | None = None
        if path.startswith("/api/"):
            headers = {"Authorization": f"Bearer {visitor['key']}"}
        if path.endswith("/verdict/"):
            headers |= {"HX-Request": "true", "Content-Type": "application/x-www-form-urlencoded"}
            body = "answer=liked"
        elif path == SHOPPER_PAGES["Search by photo"]:
            body, headers["Content-Type"] = _photo_form()
        elif path == API_CALLS["API: picks"]:
            body = json.dumps({"email": visitor["email"]})
        elif path == API_CALLS["API: feedback"]:
            body = json.dumps(
                {"email": visitor["email"], "sku": visitor["sku"], "verdict": "liked"}
            )
        self.connection.request("POST" if body else "GET", path, body, headers)
        response = self.connection.getresponse()
        page = response.read()
        if response.status != 200:
            raise SystemExit(f"{path} answered {response.status}.")
        return page.decode()

    def milliseconds(self, path: str, visitor: Visitor) -> float:
        start = time.perf_counter()
        self.fetch(path.format(**visitor), visitor)
        return 1000 * (time.perf_counter() - start)


@cache
def _photo_form() -> tuple[bytes, str]:
    photo = as_upload(sample_pictures(1)[0])().read()
    return encode_multipart_formdata({"photo": ("photo.jpg", photo)})


def time_page(browser: Browser, path: str, visitors: list[Visitor], change: Change) -> Timing:
    """Every visit comes straight after a change of stock, which is the worst that can happen."""
    times = []
    for visitor in [visitors[-1], *visitors]:
        change("stock")
        times.append(browser.milliseconds(path, visitor))
    return Timing(times[0], float(np.percentile(times[1:], 95)))


def time_shop_pages(port: int, visitors: dict[str, Any], change: Change) -> dict[str, Timing]:
    # One connection stays with one web process, so only its first visit is cold.
    browser, shoppers = Browser(port), visitors["shoppers"]
    pages = [
        *((name, path, [visitors["stranger"]] * 10) for name, path in STRANGER_PAGES.items()),
        *((name, path, shoppers) for name, path in (SHOPPER_PAGES | API_CALLS).items()),
    ]
    return {name: time_page(browser, path, who, change) for name, path, who in pages}


def time_staff_pages(port: int, visitors: dict[str, Any], change: Change) -> dict[str, Timing]:
    browser, staff = Browser(port), [visitors["staff"]] * 3
    timings = {name: time_page(browser, path, staff, change) for name, path in STAFF_PAGES.items()}
    links = browser.fetch("/admin/", staff[0]).split('"')
    lists = {link for link in links if link.startswith("/admin/") and link.count("/") == 4}
    admin = {path: time_page(browser, path, staff[:2], change) for path in sorted(lists)}
    slowest = max(admin, key=lambda path: admin[path].usual)
    print(f"The slowest admin list is {slowest}", file=sys.stderr)
    timings["the slowest admin list"] = admin[slowest]
    return {f"Staff: {name}": timing for name, timing in timings.items()}


def time_after_drops(port: int, visitors: dict[str, Any], change: Change) -> dict[str, str]:
    """Milliseconds for a visit straight after new garments arrive."""
    browser, times = Browser(port), {}
    for name, shopper in zip(AFTER_A_DROP, visitors["shoppers"], strict=False):
        change("drop")
        taken = browser.milliseconds((SHOPPER_PAGES | API_CALLS)[name], shopper)
        times[f"{name}, straight after a drop"] = f"{taken:,.0f}"
    return times


def requests_a_second(port: int, shoppers: list[Visitor], seconds: float, change: Change) -> float:
    """Shoppers browse and like without a pause, and stock changes every second."""
    deadline = time.monotonic() + seconds

    def keep_visiting(number: int) -> int:
        browser, count = Browser(port), 0
        visits = itertools.cycle(itertools.product(shoppers[number::AT_ONCE], BROWSING))
        while time.monotonic() < deadline:
            visitor, page = next(visits)
            browser.milliseconds(SHOPPER_PAGES[page], visitor)
            count += 1
        return count

    with ThreadPoolExecutor(AT_ONCE) as pool:
        counts = pool.map(keep_visiting, range(AT_ONCE))
        while time.monotonic() < deadline:
            change("stock")
            time.sleep(1)
        return sum(counts) / seconds
