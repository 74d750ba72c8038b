"""A shop assistant's edit for one customer."""

import pytest

from stylist.accounts.personal_data import erase_account
from stylist.customers.consent import choose_mail
from stylist.mail.edits import preview_edit, send_edit
from stylist.mail.models import Mailing
from stylist.mail.previews import NoMail
from stylist.mail.runner import work_on_mailings
from tests.stylist.mail.helpers import make_customer, sell_out, send_weekly, skus_in, states


@pytest.fixture
def edit(ada, garments):
    return {"customer": ada, "garment_ids": [g.pk for g in garments[::-1]], "note": "For <Rome>"}


def test_an_edit_holds_the_chosen_garments_though_they_were_mailed_before(
    edit, garments, staff, mailoutbox
):
    send_weekly()
    reasons = {garments[0].pk: "goes with your jeans"}
    send_edit(**edit, sent_by=staff, reasons=reasons)
    work_on_mailings()

    mail = mailoutbox[1]
    assert skus_in(mail.body) == [garment.sku for garment in garments[::-1]]
    assert "Goes with your jeans" in mail.body
    assert "For &lt;Rome&gt;" in mail.alternatives[0].content
    assert "List-Unsubscribe" in mail.extra_headers
    assert skus_in(preview_edit(**edit).text) == skus_in(mail.body)


def test_a_customer_whose_taste_we_do_not_know_can_get_one(edit, staff, mailoutbox):
    send_edit(**edit | {"customer": make_customer("new@example.com")}, sent_by=staff)
    work_on_mailings()
    assert states() == {"new@example.com": "sent"}


def test_a_second_click_sends_nothing_more_but_another_note_does(edit, staff, mailoutbox):
    first = send_edit(**edit, sent_by=staff)
    work_on_mailings()
    assert send_edit(**edit, sent_by=staff) == first
    assert send_edit(**edit | {"note": "For Paris"}, sent_by=staff) != first


@pytest.mark.parametrize(
    ("choice", "cause"),
    [("none", "is not subscribed"), ("pause", "taking a break"), ("weekly", "weekly mail only")],
)
def test_an_edit_keeps_to_the_customers_choice(edit, ada, staff, choice, cause):
    waiting = send_edit(**edit | {"note": "Earlier"}, sent_by=staff)
    choose_mail(user=ada, choice=choice, origin="settings")
    with pytest.raises(NoMail, match=cause):
        send_edit(**edit, sent_by=staff)
    work_on_mailings()
    assert cause in waiting.deliveries.get(state="skipped").note


def test_what_cannot_be_sent_is_refused_with_its_cause(edit, garments, staff):
    for change, cause in [({"garment_ids": []}, "1 to 12"), ({"note": "x" * 1501}, "1500")]:
        with pytest.raises(NoMail, match=cause):
            send_edit(**edit | change, sent_by=staff)
    sell_out(garments[0])
    with pytest.raises(NoMail, match="no longer in stock"):
        send_edit(**edit, sent_by=staff)
    assert not Mailing.objects.exists()


def test_the_note_is_deleted_with_its_customer(edit, ada, staff):
    send_edit(**edit, sent_by=staff)
    erase_account(user=ada)
    assert not Mailing.objects.exists()
