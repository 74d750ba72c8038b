"""Walk every URL as a stranger, a shopper, another shopper, an assistant and staff."""

import csv
import io
import json
import re
import zipfile

import pytest
from django.apps import apps
from django.core import mail as django_mail
from django.core.files.storage import storages
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from recommender.models import Shopper
from stylist.accounts.models import User
from stylist.earnings.models import Click, Unsubscribe
from stylist.holdout.models import Member
from tests.conftest import BROWSER, client_of
from tests.factories import make_shopper
from tests.site.furnished import MARKUP, NASTY, admin_paths, routes

# Making a view public takes a line here as well as its decorator.
PUBLIC = {
    "api_call", "api_reference", "api_root", "api_schema",
    "start", "visitor_picks", "visitor_sheet_page", "visitor_sizes",
    "health", "home", "mail_dislike", "mail_like", "mail_page", "mail_shop", "mail_webhook",
    "photo", "shop_accent", "shop_logo", "store_webhook", "unsubscribe",
}  # fmt: skip
# So does opening one to assistants.
FOR_ASSISTANTS = {
    "staff_customer_edit", "staff_customer_edit_preview", "staff_customer_page",
    "staff_find_customer",
}  # fmt: skip
OWNER_ONLY = {"own_photo", "remove_own_photo", "untag_own_photo"}
ALLAUTH = {
    "public": {
        "account_complete_password_reset", "account_confirm_login_code",
        "account_confirm_password_reset_code", "account_email_verification_sent",
        "account_inactive", "account_login", "account_logout", "account_password_reset_completed",
        "account_request_login_code", "account_reset_password", "account_signup",
        "mfa_authenticate",
    },
    "login": {
        "account_change_password", "account_confirm_reauthentication_code", "account_email",
        "account_reauthenticate", "account_request_reauthentication_code", "account_set_password",
        "mfa_activate_totp", "mfa_deactivate_totp", "mfa_download_recovery_codes",
        "mfa_generate_recovery_codes", "mfa_index", "mfa_reauthenticate", "mfa_view_recovery_codes",
    },
}  # fmt: skip
# What answers otherwise in a shop with no workers, second factor, webhook or language model.
SWITCHED_OFF = {
    "health": 503, "mail_webhook": 404, "staff_label_consult": 404, "mfa_deactivate_totp": 404,
    "mfa_download_recovery_codes": 404, "mfa_view_recovery_codes": 404,
}  # fmt: skip
# What sends a visitor who is signed in, and in the middle of no flow, somewhere else.
REDIRECTS = {
    "about_you", "account_complete_password_reset", "account_confirm_login_code",
    "account_confirm_password_reset_code", "account_confirm_reauthentication_code",
    "account_email_verification_sent", "account_login", "account_request_login_code",
    "account_set_password", "account_signup", "batches:columns", "home", "mfa_activate_totp",
    "mfa_authenticate", "mfa_generate_recovery_codes", "mfa_reauthenticate", "sheet",
    "staff_store_connect",
    "keep_ticks", "start", "visitor_picks", "visitor_sheet_page", "visitor_sizes",
}  # fmt: skip
# The one write that a GET may make is to count a click on a mail's link.
COUNTED_LINKS = {"mail_page", "mail_shop"}
WRITE = re.compile(r'^(?:INSERT|UPDATE|DELETE)[^"]*"?(\w*)')


def rule_of(route):
    stated = (rule for rule, names in ALLAUTH.items() if route.name in names)
    return getattr(route.view, "access", None) or next(stated, None)


def is_sent_to_sign_in(response):
    return response.status_code == 302 and re.match(r"/(account|admin)/login/\?next=", response.url)


@pytest.fixture
def staff_shopper_client(staff, staff_client):
    Shopper.objects.create(user=staff)
    return staff_client


def test_every_url_states_its_rule():
    rules = {route.name: rule_of(route) for route in routes()}
    assert [name for name, rule in rules.items() if rule is None] == []
    assert {name for name, rule in rules.items() if rule == "public"} == PUBLIC | ALLAUTH["public"]
    assert {name for name, rule in rules.items() if rule == "assistant"} == FOR_ASSISTANTS


@pytest.mark.parametrize("method", ["get", "post"])
def test_strangers_and_shoppers_reach_only_what_is_theirs(paths, method):
    stranger = getattr(Client(), method)
    other = getattr(client_of(make_shopper().user), method)
    for route in routes():
        path, rule = paths[route.name], rule_of(route)
        is_staffs = rule in {"staff", "assistant"}
        assert path.startswith("/staff/") == is_staffs, path
        if rule == "public":
            assert stranger(path).status_code in {200, 302, 401, 404, 405, 503}, path
            continue
        response = stranger(path)
        assert is_sent_to_sign_in(response) or response.status_code == 405, path
        if is_staffs or route.name in OWNER_ONLY:
            assert other(path).status_code in {403 if is_staffs else 404, 405}, path
    for path in admin_paths():
        assert is_sent_to_sign_in(stranger(path)), path
        assert is_sent_to_sign_in(other(path)), path


def test_an_assistant_reaches_the_customer_pages_and_nothing_else(paths, assistant):
    client = client_of(Shopper.objects.create(user=assistant).user)
    for route in routes():
        if rule_of(route) in {"public", "login"}:
            continue
        path = paths[route.name]
        answers = {client.get(path).status_code, client.post(path).status_code} - {405}
        if route.name in FOR_ASSISTANTS:
            assert answers == {200}, path
        elif rule_of(route) != "shopper" or route.name in OWNER_ONLY:
            assert answers and answers <= {401, 403, 404}, path
    for path in admin_paths():
        assert is_sent_to_sign_in(client.get(path)), path
        assert is_sent_to_sign_in(client.post(path)), path


def test_pages_open_without_writing_and_keep_text_as_text(
    paths, shopper_client, staff_shopper_client
):
    typed = dict.fromkeys(["q", "prompt", "colour", "label", "verdict"], NASTY)
    for name, path in [*paths.items(), *((path, path) for path in admin_paths())]:
        is_staffs = path.startswith(("/staff/", "/admin/"))
        client = staff_shopper_client if is_staffs else shopper_client
        for query in [{}] if path.startswith("/admin/") else [{}, typed]:
            with CaptureQueriesContext(connection) as captured:
                response = client.get(path, query, headers=BROWSER)
            expected = 302 if name in REDIRECTS | COUNTED_LINKS else SWITCHED_OFF.get(name, 200)
            is_post_only = response.get("Allow") == "POST"
            assert response.status_code == (405 if is_post_only else expected), path
            written = {found[1] for q in captured if (found := WRITE.match(q["sql"]))}
            may_write = {"earnings_click"} if name in COUNTED_LINKS else set()
            assert written - {"django_session", "cache"} == may_write, path
            if response["Content-Type"].startswith("text/html"):
                assert MARKUP not in response.text, path
                assert "default-src 'self'" in response["Content-Security-Policy"], path
    for name in OWNER_ONLY:
        assert staff_shopper_client.get(paths[name]).status_code in {404, 405}


def test_another_shopper_sees_nothing_of_the_first(paths, shopper):
    other = client_of(make_shopper().user)
    for name in ("picks", "saved_outfits", "own_photos", "your_style", "settings"):
        response = other.get(paths[name])
        assert response.status_code == 200, name
        page = response.text
        assert shopper.user.email not in page
        assert "/garments/" not in page
        assert paths["own_photo"] not in page


def test_mail_and_spreadsheets_keep_text_as_text(paths, staff_client):
    (mail,) = django_mail.outbox
    headers = mail.message()
    assert "=1+1" in mail.subject
    assert "Bcc" not in headers
    assert MARKUP not in mail.alternatives[0].content

    call_command("export_catalog", stdout=(exported := io.StringIO()))
    downloads = [
        staff_client.get(paths[name]) for name in ("batches:problems", "staff_customer_skipped")
    ]
    assert [download.status_code for download in downloads] == [200, 200]
    for text in [exported.getvalue(), *(download.getvalue().decode() for download in downloads)]:
        cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
        assert len(cells) > 2
        assert not [cell for cell in cells if cell.startswith("=")]
    assert "=1+1" in exported.getvalue()


def test_the_download_holds_a_shoppers_data_and_no_one_elses(paths, shopper_client, shopper):
    archive = zipfile.ZipFile(io.BytesIO(shopper_client.get(paths["download_data"]).getvalue()))
    text = archive.read("my-data.json").decode()
    data = json.loads(text)
    assert [user["email"] for user in data["users"]] == [shopper.user.email]
    assert sorted(row["verdict"] for row in data["feedback"]) == ["Liked"] * 3 + ["Passed"] * 3
    assert len(data["deliveries"]) == len(data["outfits"]) == len(data["subscriptions"]) == 1
    assert len(data["clicks"]) == len(data["unsubscribes"]) == 1
    assert [place["is_held_out"] for place in data["places in hold-out tests"]] == [True]
    assert data["own photos"][0]["file"] in archive.namelist()
    assert shopper.user.password not in text


def test_deleting_an_account_removes_it_all(paths, shopper_client, shopper):
    photo = shopper.photo_likes.get().photo.file.name
    shopper_client.post(paths["delete_account"])
    assert not User.objects.filter(pk=shopper.pk).exists()
    assert not storages["private"].exists(photo)
    assert not any(model.objects.exists() for model in (Click, Unsubscribe, Member))
    for model in apps.get_models():
        assert shopper.user.email not in repr(list(model._base_manager.values())), model
    assert is_sent_to_sign_in(shopper_client.get(paths["for_you"]))
