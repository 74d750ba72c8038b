"""Staff's own words, campaigns and send times, through the pages."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from catalog.batches.review import correct_entry
from catalog.labels.models import Label
from stylist.customers.models import Customer
from stylist.mail.account_mail import send_account_mail
from stylist.mail.messages.greetings import greeting_for
from stylist.mail.models import Mailing
from stylist.mail.restore_hold import hold_mail, release_hold
from stylist.mail.runner import work_on_mailings
from stylist.mail.tasks import sweep
from stylist.shop.models import Shop
from stylist.staff import listed_values
from tests.factories import make_garment, make_user
from tests.stylist.mail.helpers import make_customer, make_subscriber, send_weekly, skus_in
from tests.uploading import garment_row, photo_bytes

WRITE = "/staff/mail/write/"
SALE = {"garments": "sale:", "subject": "Our sale"}
TYPED = "{garment} {{ shop }} {% now %} <b>50%</b> & =?utf-8?q?x?="


@pytest.fixture(autouse=True)
def monday(time_machine):
    time_machine.move_to(datetime(2030, 3, 4, 12, tzinfo=UTC))


@pytest.fixture
def write(staff_client):
    def save(query="", **fields):
        response = staff_client.post(WRITE + query, fields, follow=True)
        assert "form" in response.context and not response.context["form"].errors
        return response.context

    return save


@pytest.fixture
def press(staff_client):
    def post(action, mailing):
        path = f"/staff/mail/{mailing.pk}/control/"
        assert staff_client.post(path, {"action": action}, follow=True).status_code == 200
        run_workers()

    return post


def run_workers():
    sweep()
    work_on_mailings()


def test_what_staff_type_stays_text_in_the_mail_that_they_previewed(ada, write, press, smtp):
    Customer.objects.create(user=ada, first_name="ADA")
    make_garment(sku="cut", former_price=60)
    banner = SimpleUploadedFile("b.png", photo_bytes(size=(600, 200)))
    words = {"subject": f"{TYPED}\r\nBcc: x@example.com", "introduction": f"{TYPED}\r\nFrom Jo"}
    shown = write(**SALE | words, new_banner=banner)
    run_workers()
    assert not smtp.received

    for _ in range(2):
        press("send", shown["mailing"])
    [mail] = smtp.received
    html = mail.message.get_body(["html"]).get_content()
    assert mail.message["Subject"] == shown["message"].subject == f"{TYPED} Bcc: x@example.com"
    assert f"Hello Ada,\n\n{TYPED}\nFrom Jo\n" in mail.body().replace("\r", "")
    assert "&lt;b&gt;50%&lt;/b&gt;" in html and "<b>50%" not in html
    assert f"/photos/{shown['mailing'].banner}/large.jpg" in html
    assert skus_in(mail.body()) == skus_in(shown["message"].text) == ["cut"]


@pytest.mark.parametrize("group", ["collection:Linen (new)", "tag:été", "label:Boho"])
def test_a_campaign_keeps_to_its_garments_and_customers(ada, write, press, mailoutbox, group):
    chosen = make_garment(sku="in", collections="Sun|Linen (new)", tags="a|été")
    make_garment(collections="Linen (new) 2", tags="l’été")
    Label.objects.filter(name="Boho").delete()
    ids = np.array([chosen.pk], "<i8").tobytes()
    Label.objects.create(name="Boho", key="boho", is_published=True, garment_ids=ids)
    Customer.objects.create(user=ada, tags="local|VIP")
    Customer.objects.create(user=make_subscriber(), tags="not VIP")

    shown = write(garments=group, customer_tag="VIP", subject="For you")
    press("send", shown["mailing"])
    assert shown["most"] == 1
    assert [(mail.to, skus_in(mail.body)) for mail in mailoutbox] == [([ada.email], ["in"])]


def test_a_campaign_repeats_only_what_was_mailed_long_ago(
    ada, write, press, mailoutbox, time_machine
):
    make_garment(former_price=60)
    for days, mails in [(0, 1), (1, 1), (28, 2)]:
        time_machine.shift(timedelta(days=days))
        press("send", write(**SALE)["mailing"])
        assert sum(mail.subject == "Our sale" for mail in mailoutbox) == mails


def test_it_goes_at_the_shops_time_with_what_is_reduced_then(
    ada, write, press, staff_client, mailoutbox, time_machine
):
    Shop.change(time_zone="America/New_York")
    assert "has passed" in staff_client.post(WRITE, SALE | {"send_at": "2030-03-04T06:00"}).text
    mailing = write(**SALE, send_at="2030-03-04T09:00")["mailing"]
    press("send", mailing)
    write(f"?mailing={mailing.pk}", **SALE | {"subject": "Later"}, send_at="2030-03-04T10:00")
    make_garment(former_price=60)
    for hours, subjects in [(2.5, []), (1, ["Later"])]:
        time_machine.shift(timedelta(hours=hours))
        run_workers()
        assert [mail.subject for mail in mailoutbox] == subjects

    assert (
        "can no longer change"
        in staff_client.post(f"{WRITE}?mailing={mailing.pk}", SALE, follow=True).text
    )
    press("delete", mailing)
    assert Mailing.objects.get().subject == "Later"


@pytest.mark.parametrize("stop", ["unschedule", "delete", "restore"])
def test_a_scheduled_mailing_can_be_stopped(ada, write, press, mailoutbox, time_machine, stop):
    make_garment(former_price=60)
    mailing = write(**SALE, send_at="2030-03-04T13:00")["mailing"]
    press("send", mailing)
    if stop != "restore":
        press(stop, mailing)
    time_machine.shift(timedelta(hours=2))
    hold_mail(backed_up_at=timezone.now())
    release_hold(may_have_sent=stop == "restore")
    run_workers()
    assert not mailoutbox


def test_a_note_goes_with_the_next_weekly_mail_only(ada, write, press, mailoutbox, time_machine):
    write("?kind=weekly", introduction="A first try")
    shown = write("?kind=weekly", introduction="We close on Friday")
    press("send", shown["mailing"])
    assert "We close on Friday" in shown["message"].text and not mailoutbox
    for _ in range(2):
        send_weekly()
        time_machine.shift(timedelta(weeks=1))
    assert ["We close on Friday" in mail.body for mail in mailoutbox] == [True, False]


@pytest.mark.parametrize(("button", "mails"), [("notify", 1), ("quietly", 0)])
def test_an_upload_in_review_has_a_real_preview_and_a_test(
    ada, staged, write, staff_client, mailoutbox, button, mails
):
    batch = staged(garment_row("jumper", style="Jumper"), garment_row("his", gender="Male"))
    correct_entry(entry=batch.entries.get(garment__sku="jumper"), field="name", value="Mended")
    shown = write(f"?batch={batch.pk}", subject="Spring is here")
    assert (shown["shopper"], skus_in(shown["message"].text)) == (ada, ["jumper"])
    assert "Mended, £40" in shown["message"].text
    staff_client.post(f"/staff/mail/preview/?mailing={shown['mailing'].pk}")
    staff_client.post(f"/staff/mail/{shown['mailing'].pk}/control/", {"action": "send"})
    send_account_mail()
    run_workers()
    assert [mail.subject for mail in mailoutbox] == ["[Test] Spring is here"]

    staff_client.post(f"/staff/uploads/{batch.pk}/publish/", {button: ""})
    run_workers()
    assert [(m.subject, skus_in(m.body)) for m in mailoutbox[1:]] == [
        ("Spring is here", ["jumper"])
    ] * mails


def test_a_shop_with_no_subscriber_still_sees_its_words(garments, write):
    assert len(skus_in(write("?kind=weekly", introduction="Hi")["message"].text)) == 6


def test_an_invitations_words_can_change_between_sends(write, staff_client, mailoutbox):
    for subject in ("Join us", "Join us in March"):
        make_customer(f"{len(subject)}@example.com")
        assert write("?kind=invitation", subject=subject)["message"].subject == subject
        staff_client.post("/staff/mail/invitations/", {"kind": "invitation"})
        run_workers()
    assert [mail.subject for mail in mailoutbox] == ["Join us", "Join us in March"]


def test_a_banner_that_is_no_picture_is_refused(staff_client):
    banner = SimpleUploadedFile("b.png", b"<svg/>")
    assert staff_client.post(WRITE, SALE | {"new_banner": banner}).context["form"].errors
    assert not Mailing.objects.exists()


def test_only_a_name_is_greeted():
    names = {"mary-ann": "Mary-Ann", "DJ": "DJ", " Zoë ": "Zoë", "DeShawn": "DeShawn", "J": ""}
    names |= dict.fromkeys(
        ["-", "n/a", "Guest", "a@b.example", "see spam.example", "<i>", None], ""
    )
    assert {typed: greeting_for(typed)[6:-1] for typed in names} == names


def test_a_tag_too_rare_to_be_listed_can_be_typed(staff_client, monkeypatch):
    monkeypatch.setattr(listed_values, "MOST_LISTED", 1)
    for tag in ("Linen", "Linen", "Rare"):
        make_garment(tags=tag)
        Customer.objects.create(user=make_user(), tags=f"{tag} fans")
    assert "Rare" not in staff_client.get(WRITE).text
    assert "No garment on sale" in staff_client.post(WRITE, SALE | {"typed_group": "x"}).text
    staff_client.post(WRITE, SALE | {"typed_group": "rare", "typed_tag": "RARE fans"})
    draft = Mailing.objects.get()
    assert (draft.grouping, draft.group_name, draft.customer_tag) == ("tag", "Rare", "Rare fans")
    assert 'value="tag:Rare" selected' in staff_client.get(f"{WRITE}?mailing={draft.pk}").text
