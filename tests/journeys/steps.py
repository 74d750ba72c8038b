"""What people do in more than one journey."""

import re

from playwright.sync_api import expect

EMAIL = "newcomer@example.com"
PATIENCE = 90_000  # milliseconds, for a worker on a busy machine


def press(page, name):
    page.get_by_role("button", name=name).first.click(timeout=PATIENCE)


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible(timeout=PATIENCE)


def new_window(page):
    """Another person's browser."""
    return page.context.browser.new_context().new_page()


def sign_in(page, site, email, password):
    page.goto(f"{site}/account/login/")
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    press(page, "Sign in")


def type_code(page, mail_text):
    page.get_by_label("Code").fill(re.search(r"^[A-Z0-9-]{6,}(?=\s*$)", mail_text, re.MULTILINE)[0])
    press(page, "Continue")


def fill_in_sheet(page, wanted):
    """Tick every garment whose name matches, on every page."""
    sees(page, "Which would you wear?")
    pages = int(page.get_by_text(re.compile(r"Page 1 of")).inner_text().split()[-1])
    for number in range(1, pages + 1):
        sees(page, f"Page {number} of {pages}")
        for box in page.get_by_role("checkbox", name=re.compile(wanted)).all():
            box.check()
        press(page, "Next" if number < pages else "See my picks")
    sees(page, "Your top pick")


def upload_garments(page, site, file):
    page.goto(f"{site}/staff/uploads/")
    page.locator("#files").set_input_files(file)
    press(page, "Upload")
    sees(page, "Check and correct")


def start_as_visitor(page, site):
    page.goto(site)
    page.get_by_role("link", name="Find my style").click()
    page.get_by_label("Female").check()
    page.get_by_label("Age").fill("29")
    press(page, "Continue")
    page.get_by_role("group", name="Tops").get_by_label("M", exact=True).check()
    press(page, "Continue")


def keep_picks(page):
    page.get_by_role("link", name="Keep my picks").click()
    page.get_by_label("Email", exact=True).fill(EMAIL)
    page.get_by_label("Yes, please").check()
    press(page, "Keep my picks")
