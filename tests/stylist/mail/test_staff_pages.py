import pytest
from django.test import Client
from django.urls import reverse

from stylist.customers.consent import Choice, choose_mail, current_choice
from stylist.mail.account_mail import has_sent_test_mail, queue_mail, send_account_mail
from stylist.mail.mailings import cancel_mailing, start_weekly
from stylist.mail.models import Delivery, Mailing
from stylist.mail.runner import work_on_mailings
from tests.stylist.mail.helpers import (
    announce,
    link_in,
    make_subscriber,
    planned,
    sell_out,
    send_weekly,
)

PREVIEW = "/staff/mail/preview/"


def test_a_preview_is_the_mail_that_is_then_sent(ada, staff_client, mailoutbox):
    query = {"email": "ADA@example.com"}
    shown = staff_client.get(PREVIEW, query).context["message"]
    framed = staff_client.get(reverse("staff_mail_preview_body"), query)
    assert not Mailing.objects.exists()

    send_weekly()
    tokens = (
        link_in(text, "Unsubscribe").split("/")[-3] for text in (shown.text, mailoutbox[0].body)
    )
    campaigns = "weekly-preview", f"weekly-{Mailing.objects.get().pk}"
    assert shown.text.replace(*tokens).replace(*campaigns) == mailoutbox[0].body
    assert "'unsafe-inline'" in framed["Content-Security-Policy"]

    sent = staff_client.get(PREVIEW, {"mailing": Mailing.objects.get().pk}).context["message"]
    tokens = (link_in(text, "Unsubscribe") for text in (sent.text, mailoutbox[0].body))
    assert sent.text.replace(*(url.split("/")[-3] for url in tokens)) == mailoutbox[0].body


@pytest.mark.parametrize("email", ["nobody@example.com", "staff@example.com", "not an address"])
def test_a_preview_says_when_no_mail_would_go(ada, staff_client, email):
    assert "No mail would go" in staff_client.get(PREVIEW, {"email": email, "mailing": "x"}).text


@pytest.mark.parametrize("is_planned", [False, True])
@pytest.mark.parametrize(
    ("choice", "cause"),
    [("none", "is not subscribed"), ("pause", "taking a break"), ("weekly", "weekly mail only")],
)
def test_a_preview_shows_no_mail_for_someone_who_would_get_none(
    ada, staff_client, choice, cause, is_planned
):
    mailing = planned(announce()) if is_planned else announce()
    choose_mail(user=ada, choice=choice, origin="settings")
    query = {"mailing": mailing.pk, "email": ada.email}
    assert cause in staff_client.get(PREVIEW, query).text
    assert staff_client.get(reverse("staff_mail_preview_body"), query).status_code == 404


def test_a_preview_shows_no_mail_that_has_sold_out_or_was_planned_without_them(ada, staff_client):
    mailing = planned(announce())
    late = make_subscriber("late@example.com")
    sell_out(*mailing.batch.arrivals())
    for user, cause in [(ada, "sold out"), (late, "was not due")]:
        assert cause in staff_client.get(PREVIEW, {"mailing": mailing.pk, "email": user.email}).text


@pytest.mark.parametrize("is_planned", [False, True])
def test_a_preview_of_a_cancelled_mailing_says_so(ada, staff_client, is_planned):
    mailing = planned(start_weekly()) if is_planned else start_weekly()
    cancel_mailing(mailing=mailing)
    for _ in range(2):
        assert "was cancelled" in staff_client.get(PREVIEW, {"mailing": mailing.pk}).text
        work_on_mailings()


@pytest.mark.parametrize("query", ["", "?email=nobody@example.com"])
def test_a_test_has_the_headers_of_a_real_mailing(ada, staff_client, smtp, query):
    send_weekly()
    staff_client.post(PREVIEW + query)
    send_account_mail()
    real, test = (mail.message for mail in smtp.received)
    assert set(real.keys()) <= set(test.keys())
    assert "preview" in Client().post(test["List-Unsubscribe"].strip("<>")).text


def test_a_test_goes_to_staff_and_its_links_cannot_touch_the_shopper(ada, staff_client, smtp):
    staff_client.post(PREVIEW)
    assert not has_sent_test_mail()
    send_account_mail()

    [mail] = smtp.sent_to("staff@example.com")
    assert has_sent_test_mail()
    assert "accepted your test" in staff_client.get(reverse("staff_mail_test")).text
    assert "preview" in staff_client.post(link_in(mail.body(), "Unsubscribe")).text
    assert current_choice(ada) == Choice.ALL


def test_a_failed_test_shows_the_servers_answer(staff_client, smtp, settings):
    settings.EMAIL_HOST_PASSWORD = "wrong"
    staff_client.post(PREVIEW)
    send_account_mail()
    assert "535" in staff_client.get(PREVIEW).text
    assert not has_sent_test_mail()


def test_staff_see_failures_and_unknowns_and_retry(crowd, staff_client, smtp):
    smtp.refusals[crowd[3].email] = "550 <No> such user"
    smtp.faults.append("drop")
    send_weekly()
    mailing = Mailing.objects.get()
    url = reverse("staff_mailing", args=[mailing.pk])

    assert url in staff_client.get(reverse("staff_mailings")).text
    assert "550 &lt;No&gt; such user" in staff_client.get(url).text
    unknown = Delivery.objects.get(state="unknown")
    assert unknown.user.email in staff_client.get(url, {"state": "unknown"}).text

    smtp.refusals.clear()
    staff_client.post(reverse("staff_mailing_control", args=[mailing.pk]), {"action": "retry"})
    work_on_mailings()
    assert len(smtp.received) == staff_client.get(url).context["progress"].total == 6


def test_the_buttons_pause_resume_and_cancel(ada, staff_client):
    mailing = planned(start_weekly())
    control = reverse("staff_mailing_control", args=[mailing.pk])
    steps = [("pause", "paused"), ("resume", "running"), ("cancel", "cancelled")]
    for action, status in [*steps, ("resume", "cancelled")]:
        staff_client.post(control, {"action": action})
        assert Mailing.objects.get().status == status


def test_progress_updates_in_place_and_reloads_at_the_end(ada, staff_client):
    url = reverse("staff_mailing", args=[planned(start_weekly()).pk]) + "?status=running"
    assert "<progress" in staff_client.get(url, headers={"HX-Request": "true"}).text
    work_on_mailings()
    assert staff_client.get(url, headers={"HX-Request": "true"})["HX-Refresh"] == "true"


@pytest.mark.parametrize(
    "model", ["mail_mailing", "mail_delivery", "customers_subscription", "mail_accountmail"]
)
def test_the_admin_shows_rows_but_no_code_and_deletes_nothing(ada, staff_client, model):
    send_weekly()
    queue_mail(to=ada.email, subject="SECRET", text="SECRET")
    listing = staff_client.get(reverse(f"admin:{model}_changelist"), {"q": ada.email})
    pk = listing.context["cl"].result_list[0].pk

    page = staff_client.get(reverse(f"admin:{model}_change", args=[pk]))
    assert (page.status_code, "SECRET" in page.text) == (200, False)
    assert staff_client.post(reverse(f"admin:{model}_delete", args=[pk])).status_code == 403
