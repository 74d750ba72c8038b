import pytest
from django.urls import reverse

from catalog.models import Garment
from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from stylist.customers.consent import withdraw_consent
from stylist.mail.models import Mailing
from tests.factories import make_garment
from tests.stylist.mail.helpers import make_customer, make_subscriber, sell_out, send_weekly


class Drafting:
    """The page as an assistant uses it: each press posts what the last answer held."""

    def __init__(self, client, customer):
        self.client, self.path = client, reverse("staff_customer_edit", args=[customer.pk])
        self.page = client.get(self.path)

    @property
    def ids(self):
        return self.page.context["draft"].ids

    def press(self, **fields):
        set_aside = " ".join(map(str, self.page.context["draft"].set_aside))
        self.page = self.client.post(
            self.path, {"piece": self.ids, "set_aside": set_aside} | fields
        )
        return self.page


@pytest.fixture
def ada(db):
    for item in ("Top", "Bottom"):
        for _ in range(7):
            make_garment(item=item, style="Jumper" if item == "Top" else "Jeans")
    return make_subscriber("ada@example.com")


@pytest.fixture
def drafting(ada, assistant_client):
    return Drafting(assistant_client, ada)


def test_draft_swap_add_preview_and_send(
    drafting, ada, assistant, mailoutbox, django_capture_on_commit_callbacks
):
    first, second, *rest = drafting.ids
    drafting.press(swap=first)
    drafting.press(swap=(replacement := drafting.ids[0]))
    assert drafting.ids[0] not in (first, replacement)
    assert Garment.objects.get(pk=drafting.ids[0]).item == Garment.objects.get(pk=first).item
    drafting.press(remove=second)
    scarf = make_garment(name="Silk scarf", sku="SCARF", material="Silk")
    for words in ("scarf", "silk"):
        assert drafting.press(q=words).context["choices"] == [scarf]
    drafting.press(add=scarf.pk)
    drafting.press(lead=scarf.pk)
    chosen, words = drafting.ids, {"note": "<b>For Friday</b>", "subject": "Your edit"}
    assert (chosen[0], chosen[2:]) == (scarf.pk, rest)

    preview = drafting.client.post(f"{drafting.path}preview/", {"piece": chosen} | words)
    assert "&lt;b&gt;For Friday" in preview.text
    assert not Mailing.objects.exists()
    with django_capture_on_commit_callbacks(execute=True):
        for _double_click in range(2):
            drafting.client.post(drafting.path, {"piece": chosen, "send": ""} | words)
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [([ada.email], "Your edit")]
    assert list(ada.mailed_garments.order_by("rank").values_list("garment", flat=True)) == chosen
    page = drafting.client.get(reverse("staff_customer_page", args=[ada.pk])).text
    assert "&lt;b&gt;For Friday" in page
    assert f"From {assistant.email}" in page


def test_a_draft_starts_with_what_was_never_mailed(ada, assistant_client):
    send_weekly()
    mailed = set(ada.mailed_garments.values_list("garment", flat=True))
    assert len(set(Drafting(assistant_client, ada).ids) - mailed) == min(6, 14 - len(mailed))


def test_nothing_outside_the_customers_limits_can_be_added(drafting, ada):
    ada.shopper.budget = 100
    ada.shopper.save()
    disliked, before = make_garment(), drafting.ids
    record_feedback(
        shopper=ada.shopper, garment=disliked, verdict=Verdict.DISLIKED, origin=Origin.RATE
    )
    others = [make_garment(price=500), make_garment(status="draft"), make_garment(in_stock=False)]
    drafting.press(add=[disliked.pk, *(garment.pk for garment in others), 10**12, "x"])
    assert drafting.ids == before


def test_a_piece_that_sold_out_meanwhile_stops_the_send_and_keeps_the_note(drafting):
    sell_out(Garment.objects.get(pk=drafting.ids[0]))
    page = drafting.press(send="", note="Lovely to see you").text
    assert "it was taken out" in page
    assert "Lovely to see you" in page
    assert not Mailing.objects.exists()


def test_it_is_not_sent_once_consent_is_gone(drafting, ada):
    withdraw_consent(user=ada, origin="mail")
    assert "Nothing was sent. ada@example.com is not subscribed" in drafting.press(send="").text
    assert not Mailing.objects.exists()


def test_a_customer_with_no_taste_yet_gets_a_draft(ada, assistant_client):
    assert len(Drafting(assistant_client, make_customer("bea@example.com")).ids) == 6


def test_an_empty_shop_has_nothing_to_send(assistant_client):
    drafting = Drafting(assistant_client, make_customer("bea@example.com"))
    assert "Choose from 1 to" in drafting.press(send="").text
    assert "Choose from 1 to" in assistant_client.post(f"{drafting.path}preview/").text
