import re

import pytest


def links_in(page, label):
    """Each link's words, with a star on the current one."""
    nav = re.search(rf'aria-label="{label}">(.*?)</nav>', page, re.S)
    found = re.findall(r"<a ([^>]*)>([^<]*)", nav[1] if nav else "")
    return [text + "*" * ("aria-current" in attributes) for attributes, text in found]


def test_there_are_six_tabs(staff_client):
    page = staff_client.get("/staff/").text
    tabs = ["Home*", "Catalogue", "Customers", "Mail", "Results", "Settings"]
    assert links_in(page, "Staff") == tabs
    assert links_in(page, "In this section") == []


@pytest.mark.parametrize(
    ("path", "tab", "current"),
    [
        ("/staff/looks/new/", "Catalogue*", "Looks*"),
        ("/staff/mail/", "Mail*", "Mailings*"),
        ("/staff/mail/invitations/", "Mail*", "Invitations*"),
    ],
)
def test_a_page_stands_under_its_tab(staff_client, path, tab, current):
    page = staff_client.get(path).text
    assert [link for link in links_in(page, "Staff") if "*" in link] == [tab]
    assert [link for link in links_in(page, "In this section") if "*" in link] == [current]


def test_an_assistant_sees_one_tab(assistant_client):
    page = assistant_client.get("/", follow=True).text
    assert links_in(page, "Staff") == ["Customers*"]
    assert links_in(page, "In this section") == []
