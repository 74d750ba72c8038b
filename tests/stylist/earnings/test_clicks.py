"""Links followed from a real mail, by people and by scanners."""

import re
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from catalog.models import Garment
from stylist.earnings.clicks import MOST_CLICKS_KEPT
from stylist.earnings.models import Click, Unsubscribe
from stylist.mail.mailings import invite_customers
from stylist.mail.messages.links import token_for
from stylist.mail.models import Mailing
from stylist.mail.previews import preview_mail
from stylist.mail.runner import finish_mailing
from tests.conftest import BROWSER
from tests.factories import make_garment
from tests.stylist.mail.helpers import announce, link_in, make_customer, send_weekly


def counted_links(html):
    return list(dict.fromkeys(re.findall(r'href="([^"]+/m/[^/]+/(?:shop|open)/[^"]+)"', html)))


def follow(link):
    return Client().get(link, headers=BROWSER)


def by_people():
    return Click.objects.filter(by_scanner=False).count()


@pytest.fixture
def wait(time_machine):
    time_machine.move_to(timezone.now())
    return lambda seconds: time_machine.shift(timedelta(seconds=seconds))


@pytest.fixture
def links(ada, mailoutbox, wait):
    """Those of a weekly mail that arrived an hour ago."""
    send_weekly()
    wait(3600)
    return counted_links(mailoutbox[0].alternatives[0].content)


def test_a_click_is_counted_and_leads_to_the_garment_under_the_mailings_name(
    ada, links, mailoutbox
):
    top, mailing = ada.mailed_garments.get(rank=0).garment, Mailing.objects.get()
    tagged = f"{top.link}?utm_source=stylist&utm_medium=email&utm_campaign=weekly-{mailing.pk}"
    response = follow(links[0])
    assert (response.url, link_in(mailoutbox[0].body, "Shop")) == (tagged, tagged)
    assert "no-store" in response["Cache-Control"]
    assert not response.cookies
    assert Click.objects.values_list("garment", "by_scanner").get() == (top.pk, False)


def test_each_mailing_has_its_own_campaign(links, mailoutbox):
    finish_mailing(mailing=(arrivals := announce()))
    assert link_in(mailoutbox[1].body, "Shop").endswith(f"utm_campaign=arrivals-{arrivals.pk}")


def test_no_picture_in_a_mail_tells_who_opened_it(ada, mailoutbox):
    Garment.objects.update(photos=["a" * 32])
    send_weekly()
    pictures = re.findall(r'src="([^"]+)"', mailoutbox[0].alternatives[0].content)
    assert set(pictures) == {f"http://testserver/photos/{'a' * 32}/mail.jpg"}


def test_an_invitations_button_is_counted(db, mailoutbox, wait):
    make_customer("bea@example.com")
    finish_mailing(mailing=invite_customers(kind=Mailing.Kind.INVITATION))
    wait(60)
    [link] = counted_links(mailoutbox[0].alternatives[0].content)
    assert follow(link).url == reverse("account_request_login_code")
    assert by_people() == 1


def test_the_request_cannot_choose_where_a_link_leads(links):
    assert follow(f"{links[-1]}?next=https://other.example/").url == "/for-you/"
    assert "other.example" not in follow(f"{links[0]}?url=https://other.example/").url
    assert follow(links[-1].replace("for-you", "admin")).status_code == 404


def test_a_link_reveals_no_draft_and_counts_nothing_that_was_not_mailed(ada, links):
    token = token_for(ada.pk, Mailing.objects.get().pk)
    draft, other = make_garment(status=Garment.Status.DRAFT), make_garment()
    assert follow(reverse("mail_shop", args=[token, draft.pk])).url == "/"
    assert follow(reverse("mail_shop", args=[token, 10**30])).url == "/"
    assert follow(reverse("mail_shop", args=[token, other.pk])).url.startswith(other.link)
    assert not Click.objects.exists()


def test_a_link_sells_even_when_it_cannot_be_counted(ada, links, monkeypatch):
    def refuse(**_):
        raise OperationalError("database is locked")

    preview = counted_links(preview_mail(Mailing.objects.get(), ada).html)[0]
    urls = [follow(preview).url, follow(links[0].replace("/shop/", "x/shop/")).url]
    with monkeypatch.context() as patch:
        patch.setattr(Click.objects, "create", refuse)
        urls.append(follow(links[0]).url)
    assert not Click.objects.exists()
    ada.delete()
    urls.append(follow(links[0]).url)
    assert all(url.startswith("https://shop.example/") for url in urls)


def test_what_says_that_it_is_no_person_is_not_counted(links):
    for headers in (
        {},
        {"User-Agent": "python-requests/2.32"},
        {"User-Agent": "Mozilla/5.0 (compatible; Examplebot/2.1)"},
        BROWSER | {"Sec-Purpose": "prefetch"},
    ):
        assert Client().get(links[0], headers=headers).status_code == 302
    assert Client().head(links[0], headers=BROWSER).status_code == 302
    assert not Click.objects.exists()


def test_a_click_as_the_mail_arrives_is_a_scanners(ada, mailoutbox, wait):
    send_weekly()
    link = counted_links(mailoutbox[0].alternatives[0].content)[0]
    follow(link)
    assert by_people() == 0
    wait(30)
    follow(link)
    assert by_people() == 1


def test_link_after_link_is_a_scanner_and_the_shopper_still_counts_later(links, wait):
    for link in links:
        follow(link)
        wait(1)
    assert by_people() == 0
    wait(600)
    for link in (links[0], links[0], links[1]):
        follow(link)
    assert by_people() == 3


def test_both_links_of_a_short_mail_at_once_are_a_scanner(ada, mailoutbox, wait):
    finish_mailing(mailing=announce())
    wait(600)
    for link in counted_links(mailoutbox[0].alternatives[0].content):
        follow(link)
    assert (Click.objects.count(), by_people()) == (2, 0)


def test_one_link_cannot_fill_the_database(links):
    for _ in range(MOST_CLICKS_KEPT + 2):
        follow(links[0])
    assert Click.objects.count() == MOST_CLICKS_KEPT


def test_an_unsubscribe_counts_once_against_the_mail_that_it_came_from(links, mailoutbox):
    finish_mailing(mailing=announce())
    weekly, arrivals = (link_in(mail.body, "Unsubscribe") for mail in mailoutbox)
    Client().get(weekly)
    Client().post(weekly, {"choice": "weekly"})
    assert not Unsubscribe.objects.exists()
    for link in (arrivals, arrivals, weekly):
        Client().post(link)
    assert Unsubscribe.objects.get().delivery.mailing.kind == "arrivals"
