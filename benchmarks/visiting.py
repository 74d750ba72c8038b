"""Visit a running shop's pages over HTTP: one at a time for their speed, or many at once."""

import itertools
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any

import numpy as np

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
    "Outfits": "/outfits/?prompt=a+warm+evening+out+{garment}",
    "Saved outfits": "/outfits/saved/",
    "Your style": "/you/",
    "Your picks": "/you/picks/",
    "Your photos": "/you/photos/",
    "Settings": "/you/settings/",
    "Unsubscribe": "/m/{token}/unsubscribe/",
}
STRANGER_PAGES = {"Welcome": "/", "Sign up": "/account/signup/", "Sign in": "/account/login/"}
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
    "Results": "/staff/results/",
    "Photo tags": "/staff/tags/",
    "Labels": "/staff/labels/",
    "A label": "/staff/labels/{label}/",
    "Looks": "/staff/looks/",
    "Build a look": "/staff/looks/new/",
    "Shop": "/staff/shop/",
}
BROWSING = ["For you", "A like", "Garment", "Browse", "Rate more"]
CSRF = "a" * 32
AT_ONCE = 8


@dataclass(frozen=True)
class Timing:
    """Milliseconds: the first visit after a start, and the 95th percentile once warm."""

    cold: float
    warm: float

    def __str__(self) -> str:
        return f"{self.cold:,.0f} / {self.warm:,.0f}"


class Browser:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=120)

    def fetch(self, path: str, session: str) -> str:
        headers = {"Cookie": f"sessionid={session}; csrftoken={CSRF}", "X-CSRFToken": CSRF}
        if path.endswith("/verdict/"):
            headers |= {"HX-Request": "true", "Content-Type": "application/x-www-form-urlencoded"}
            self.connection.request("POST", path, "answer=liked", headers)
        else:
            self.connection.request("GET", path, headers=headers)
        response = self.connection.getresponse()
        body = response.read()
        if response.status != 200:
            raise SystemExit(f"{path} answered {response.status}.")
        return body.decode()

    def milliseconds(self, path: str, visitor: dict[str, Any]) -> float:
        start = time.perf_counter()
        self.fetch(path.format(**visitor), visitor["session"])
        return 1000 * (time.perf_counter() - start)


def time_page(port: int, path: str, visitors: list[dict[str, Any]]) -> Timing:
    # One connection stays with one web process, so only its first visit is cold.
    browser = Browser(port)
    cold, *warm = (browser.milliseconds(path, visitor) for visitor in [visitors[-1], *visitors])
    return Timing(cold, float(np.percentile(warm, 95)))


def time_pages(port: int, visitors: dict[str, Any]) -> dict[str, Timing]:
    shoppers, strangers = visitors["shoppers"], [{"session": ""}] * 20
    staff = [{"session": visitors["staff"], **visitors["ids"]}] * 8
    timings = {name: time_page(port, path, strangers) for name, path in STRANGER_PAGES.items()}
    timings |= {name: time_page(port, path, shoppers) for name, path in SHOPPER_PAGES.items()}
    timings |= {f"Staff: {name}": time_page(port, p, staff) for name, p in STAFF_PAGES.items()}
    index = Browser(port).fetch("/admin/", visitors["staff"])
    lists = {
        link for link in index.split('"') if link.startswith("/admin/") and link.count("/") == 4
    }
    admin = {path: time_page(port, path, staff[:4]) for path in sorted(lists)}
    slowest = max(admin, key=lambda path: admin[path].warm)
    print(f"The slowest admin list is {slowest}", file=sys.stderr)
    return timings | {"Staff: the slowest admin list": admin[slowest]}


def requests_a_second(port: int, shoppers: list[dict[str, Any]], seconds: float) -> float:
    """Shoppers browse and like without a pause. Any error ends the benchmark."""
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
        return sum(pool.map(keep_visiting, range(AT_ONCE))) / seconds
