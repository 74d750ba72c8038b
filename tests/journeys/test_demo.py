"""A newcomer's first two minutes, with the `stylist` command that the wheel installs."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.installation import MANAGE, Installation
from tests.journeys.steps import (
    EMAIL,
    PATIENCE,
    fill_in_sheet,
    keep_picks,
    new_window,
    press,
    sees,
    sign_in,
    start_as_visitor,
    type_code,
    upload_garments,
)

pytestmark = [pytest.mark.stack, pytest.mark.browser]


@pytest.fixture
def installed(tmp_path):
    def python(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], cwd=MANAGE.parent, check=True)

    python("hatchling", "build", "--target=wheel", f"--directory={tmp_path}")
    site = tmp_path / "site"
    python(
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-index",
        f"--target={site}",
        *tmp_path.glob("*.whl"),
    )
    # The demo must keep away from a real shop's database.
    shop = Installation(
        tmp_path / "data", PYTHONPATH=str(site), DATABASE_URL="sqlite:////no/such/db"
    )
    shop.program = site / "bin" / "stylist"
    return shop


def read_logins(demo):
    """The staff's address and password, from what the demo prints."""
    return next(line.split()[1:] for line in demo.stderr if line.strip().startswith("Staff"))


def open_mail(window, site, subject):
    window.goto(f"{site}/demo/mailbox/")
    row = window.get_by_role("row").filter(has_text=EMAIL).filter(has_text=subject)
    row.get_by_role("link").click(timeout=PATIENCE)
    return window.frame_locator("iframe")


def test_from_signup_to_the_suggestion_email_and_its_unsubscribe_link(installed, page, tmp_path):
    site, options = installed.url, {"cwd": tmp_path, "stderr": subprocess.PIPE, "text": True}
    with installed.serving("demo", **options) as demo:
        staff_login = read_logins(demo)
        mail = new_window(page)
        start_as_visitor(page, site)
        fill_in_sheet(page, "Dress|dress")
        top_pick = page.locator("#top-pick").inner_text()
        assert "dress" in top_pick.lower()
        keep_picks(page)
        type_code(page, open_mail(mail, site, "Your code").locator("body").inner_text())
        expect(page.get_by_role("heading", name="For you")).to_be_visible()
        expect(page.locator("#top-pick")).to_have_text(top_pick)
        page.goto(f"{site}/demo/shop/")
        sees(page, "Complete the look")
        expect(page.locator("stylist-picks li").first).to_contain_text(top_pick)
        page.locator("stylist-similar a").first.click()
        sees(page, "More like this")

        staff = new_window(page)
        sign_in(staff, site, *staff_login)
        staff.goto(f"{site}/staff/results/")
        sees(staff, "Extra revenue in all")
        sees(staff, "Simulated.")
        staff.goto(f"{site}/demo/")
        with staff.expect_download() as download:
            staff.get_by_role("link", name="this week’s arrivals").click()
        download.value.save_as(tmp_path / "new-arrivals.zip")
        upload_garments(staff, site, tmp_path / "new-arrivals.zip")
        press(staff, "Publish and notify")

        letter = open_mail(mail, site, re.compile("dress", re.IGNORECASE))
        expect(letter.get_by_role("main")).to_contain_text("You liked")
        expect(letter.get_by_role("img").first).not_to_have_js_property("naturalWidth", 0)
        letter.get_by_role("link", name="Unsubscribe").click()
        sees(mail, "Had enough email?")
        page.goto(f"{site}/you/settings/")
        expect(page.get_by_label("No emails")).not_to_be_checked()
        press(mail, "Unsubscribe")
        sees(mail, "You are unsubscribed")
        page.reload()
        expect(page.get_by_label("No emails")).to_be_checked()
    assert demo.returncode == 0

    with installed.serving("demo", **options) as again:
        assert read_logins(again) == staff_login
        page.goto(f"{site}/for-you/")
        sees(page, "Your top pick")
