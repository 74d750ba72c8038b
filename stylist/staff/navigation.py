"""The staff pages, arranged by the work. A new page is one line in `TABS`."""

from dataclasses import dataclass

from django.urls import resolve, reverse

from stylist.web.access import may_open
from stylist.web.request import Request

# Each tab's pages, by label and URL name. A tab opens on its first page.
TABS = {
    "Home": {
        "Home": "staff_home",
    },
    "Catalogue": {
        "Uploads": "batches:list",
        "Stock feed": "batches:feed",
        "Push or hold back": "staff_collection_rules",
        "Looks": "staff_looks",
        "Labels": "staff_labels",
        "Photo tags": "staff_tags",
        "Vocabulary": "batches:vocabulary",
    },
    "Customers": {
        "Find a customer": "staff_find_customer",
        "Import and export": "staff_customers",
        "Picks for your mail tool": "staff_mail_tool",
    },
    "Mail": {
        "Mailings": "staff_mailings",
        "Preview and test": "staff_mail_preview",
        "Invitations": "staff_invitations",
    },
    "Results": {
        "Overview": "staff_results",
        "By mailing": "staff_results_by_mailing",
        "Hold-out test": "staff_holdouts",
    },
    "Settings": {
        "Shop": "staff_shop",
        "Store": "staff_store",
        "On your shop’s pages": "staff_embed",
        "API keys": "staff_api_keys",
        "Colleagues": "staff_colleagues",
        "Admin": "admin:index",
    },
}


@dataclass(frozen=True)
class Link:
    label: str
    path: str
    is_current: bool


@dataclass(frozen=True)
class Navigation:
    tabs: list[Link]
    pages: list[Link]  # of the current tab


def navigation_for(request: Request) -> Navigation:
    """What this user may open. The current page is the one whose path leads furthest to here."""
    paths = {
        tab: {label: reverse(name) for label, name in pages.items()} for tab, pages in TABS.items()
    }
    every_path = (path for pages in paths.values() for path in pages.values())
    here = max(filter(request.path.startswith, every_path), key=len, default="")
    navigation = Navigation([], [])
    for tab, pages in paths.items():
        links = [
            Link(label, path, path == here)
            for label, path in pages.items()
            if may_open(request.user, resolve(path).func)
        ]
        if links:
            is_current = any(link.is_current for link in links)
            navigation.tabs.append(Link(tab, links[0].path, is_current))
            navigation.pages.extend(links if is_current else ())
    return navigation
