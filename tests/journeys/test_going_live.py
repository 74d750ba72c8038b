"""An existing shop's first afternoon, with no command but `serve` and `create_staff`."""

import re

import pytest
from playwright.sync_api import expect

from tests.installation import Installation
from tests.journeys.steps import (
    fill_in_sheet,
    new_window,
    press,
    sees,
    sign_in,
    type_code,
    upload_garments,
)
from tests.services import Smtp, wait_until

pytestmark = [pytest.mark.stack, pytest.mark.browser]

OWNER, KEEN, UNWILLING = "owner@example.com", "keen@example.com", "unwilling@example.com"
CUSTOMERS = f"""First Name,Email,Accepts Email Marketing,Default Address Address1,Phone
A,{KEEN},yes,1 Example Street,+440000000000
B,{UNWILLING},no,2 Example Street,+440000000001
"""
ORDERS = f"""Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem name,Lineitem sku
#1001,{KEEN},paid,2026-03-01 10:00:00 +0000,1,Green wool jumper,green-wool-jumper-m
"""


def shopify_export(path, names):
    header = "Handle,Title,Vendor,Type,Tags,Published,Option1 Name,Option1 Value,"
    header += "Variant SKU,Variant Price"
    handles = {name: name.lower().replace(" ", "-") for name in names}
    rows = [f"{h},{name},Acme,,women,true,Size,M,{h}-m,50" for name, h in handles.items()]
    path.write_text("\n".join([header, *rows]))
    return path


def mail_to(smtp, address, number):
    wait_until(lambda: len(smtp.sent_to(address)) >= number, what=f"mail {number} to {address}")
    return smtp.sent_to(address)[number - 1]


def fill_in_details(owner):
    owner.get_by_role("link", name="Shop details").click()
    owner.get_by_label("Name", exact=True).fill("Corner Shop")
    owner.get_by_label("Shop address").fill("https://shop.example")
    owner.get_by_label("Reply-to address").fill("hello@shop.example")
    owner.get_by_label("Postal address").fill("3 Example Street")
    press(owner, "Save")


def upload_people(owner, site, kind, path, text):
    path.write_text(text)
    owner.goto(f"{site}/staff/customers/")
    owner.get_by_role("radio", name=kind).check()
    owner.locator("[type=file]").set_input_files(path)
    press(owner, "Upload and check")
    press(owner, f"Import {kind}")
    expect(owner.locator(".badge", has_text="Imported")).to_be_visible(timeout=60_000)


def test_from_an_empty_shop_to_an_invited_customers_first_suggestion(page, tmp_path):
    with Smtp() as smtp:
        shop = Installation(tmp_path / "data", EMAIL_URL=smtp.url, EMAIL_FROM="hello@shop.example")
        with shop.serving():
            go_live(new_window(page), page, shop, smtp, tmp_path)
    assert not smtp.sent_to(UNWILLING)
    stored = b"".join(path.read_bytes() for path in shop.folder.rglob("*") if path.is_file())
    assert b"+440000000000" not in stored


def go_live(owner, customer, shop, smtp, folder):
    site = shop.url
    sign_in(owner, site, OWNER, shop.run("create_staff", OWNER).strip())
    sees(owner, "0 of 5 done")
    fill_in_details(owner)

    colours, kinds = ("Green", "Red", "Blue"), ("wool jumper", "cotton shirt", "denim skirt")
    stock = [f"{colour} {kind}" for colour in colours for kind in kinds]
    upload_garments(owner, site, shopify_export(folder / "products.csv", stock))
    press(owner, "Publish quietly")
    owner.goto(f"{site}/staff/mail/preview/")
    press(owner, "Send me a test")
    mail_to(smtp, OWNER, 1)
    owner.goto(f"{site}/staff/")
    press(owner, "The records are in place")
    press(owner, "I have shared it")
    expect(owner.get_by_text("Going live")).to_be_hidden()

    upload_people(owner, site, "customers", folder / "customers.csv", CUSTOMERS)
    upload_people(owner, site, "orders", folder / "orders.csv", ORDERS)
    owner.goto(f"{site}/staff/mail/invitations/")
    owner.on("dialog", lambda dialog: dialog.accept())
    press(owner, "Send to 1 customer")

    customer.goto(re.search(r"http\S+/account/\S+", mail_to(smtp, KEEN, 1).body())[0])
    customer.get_by_label("Email").fill(KEEN)
    press(customer, "Email me a code")
    type_code(customer, mail_to(smtp, KEEN, 2).body())
    fill_in_sheet(customer, "Red wool jumper")

    later = [*stock, "Grey cotton shirt", "Grey wool jumper", "Grey denim skirt"]
    upload_garments(owner, site, shopify_export(folder / "later.csv", later))
    press(owner, "Publish and notify")
    suggestion = mail_to(smtp, KEEN, 3)
    assert "Grey wool jumper" in suggestion.message["Subject"]
    assert "https://shop.example/products/grey-wool-jumper" in suggestion.body()
