import pytest
from django.urls import reverse

from stylist.accounts.models import User
from stylist.customers.consent import Choice, choose_mail, withdraw_consent
from stylist.customers.membership import drop_former_address
from stylist.customers.models import ConsentEvent, Subscription
from stylist.mail.mailings import invite_customers
from stylist.mail.models import Mailing
from stylist.mail.runner import finish_mailing
from stylist.stores.models import StoreCustomer
from tests.factories import make_user
from tests.stylist.stores.helpers import later, subscribers, sync
from tests.stylist.stores.shopify_stand_in import stamp

ADA, BO = "ada@example.com", "bo@example.com"


def states(shopify):
    addresses = (customer["defaultEmailAddress"] for customer in shopify.customers)
    return {address["emailAddress"]: address["marketingState"] for address in addresses}


def writes(shopify):
    return [name for name in shopify.mutations if name.startswith("customer")]


def unsubscribe(email):
    withdraw_consent(user=User.objects.get(email=email), origin="mail")


@pytest.fixture
def ada(shopify):
    return shopify.add_customer(ADA, "SUBSCRIBED", stamp(days=30))


def test_the_stores_subscribers_can_be_invited(shopify, connect, ada, mailoutbox):
    shopify.add_customer(BO, "NOT_SUBSCRIBED")
    connect(shopify, picks="not_yet")
    sync()
    finish_mailing(mailing=invite_customers(kind=Mailing.Kind.INVITATION))
    assert [mail.to for mail in mailoutbox] == [[ADA]]


def test_only_the_stores_subscribers_are_subscribed(shopify, connect, ada):
    for state in ("NOT_SUBSCRIBED", "PENDING", "UNSUBSCRIBED", "INVALID"):
        shopify.add_customer(f"{state}@example.com", state)
    shopify.add_customer("", defaultEmailAddress=None)
    connect(shopify, picks="not_yet")
    assert "1: It has no email address." in sync()
    assert subscribers() == {ADA}
    assert Subscription.objects.get(user__email=ADA).picks_from == Subscription.NO_DAY_SET
    shopify.set_consent(ada, "UNSUBSCRIBED")
    sync()
    events = ConsentEvent.objects.count()
    sync("--full")
    assert not subscribers() and ConsentEvent.objects.count() == events


def test_a_no_here_stands_until_a_later_yes_there(shopify, connect, ada):
    connect(shopify)
    sync()
    unsubscribe(ADA)
    sync("--full")
    assert not subscribers() and not writes(shopify)  # Staff have not allowed that.
    with later(minutes=5):
        shopify.set_consent(ada, "SUBSCRIBED")
        sync()
    assert subscribers() == {ADA}


def test_answers_given_here_are_written_back_without_an_echo(shopify, connect, ada):
    shopify.add_customer("cy@example.com", "SUBSCRIBED", stamp(days=30))
    connect(shopify, writes_consent="on")
    choose_mail(user=make_user("cy@example.com"), choice=Choice.NONE, origin="signup")
    for email in ("refused@shop.invalid", BO):
        choose_mail(user=make_user(email), choice=Choice.ALL, origin="signup")
    sync()
    unsubscribe(ADA)
    with later(minutes=2):
        sync()
        assert states(shopify) == {
            ADA: "UNSUBSCRIBED",
            BO: "SUBSCRIBED",
            "cy@example.com": "SUBSCRIBED",
        }
        before = ConsentEvent.objects.count(), writes(shopify)
        sync(), sync("--full")
    assert (ConsentEvent.objects.count(), writes(shopify)) == before
    assert Subscription.objects.get(user__email=BO).origin == "signup"


def test_an_older_yes_does_not_overwrite_the_stores_no(shopify, connect, staff_client, ada):
    connect(shopify)
    choose_mail(user=make_user(ADA), choice=Choice.ALL, origin="signup")
    with later(minutes=5):
        shopify.set_consent(ada, "UNSUBSCRIBED")
        choices = {"arrivals": "quiet", "picks": "at_once", "writes_consent": "on"}
        staff_client.post(reverse("staff_store"), choices)
        sync()
    assert not subscribers() and not writes(shopify)


@pytest.mark.parametrize(("has_unsubscribed", "expected"), [(False, {BO}), (True, set())])
def test_consent_moves_with_an_address_in_the_store(
    shopify, connect, ada, has_unsubscribed, expected
):
    connect(shopify)
    sync()
    if has_unsubscribed:
        unsubscribe(ADA)
    shopify.change(ada, defaultEmailAddress=ada["defaultEmailAddress"] | {"emailAddress": BO})
    sync()
    assert subscribers() == expected
    assert StoreCustomer.objects.get().user.email == BO


def test_a_no_in_the_store_reaches_someone_who_changed_address_here(shopify, connect, ada):
    connect(shopify)
    sync()
    User.objects.filter(email=ADA).update(email=BO)
    drop_former_address(user=User.objects.get(email=BO), former=ADA, own_session=None)
    sync("--full")
    assert subscribers() == {BO}
    shopify.set_consent(ada, "UNSUBSCRIBED")
    sync()
    assert not subscribers()


def test_a_deleted_customer_is_no_longer_mailed_unless_they_signed_up_here(shopify, connect, ada):
    shopify.add_customer(BO, "SUBSCRIBED", stamp(days=30))
    connect(shopify)
    sync()
    choose_mail(user=User.objects.get(email=BO), choice=Choice.ALL, origin="signup")
    shopify.customers.clear()
    sync("--full")
    assert subscribers() == {BO} and not StoreCustomer.objects.exists()


def test_a_list_that_suddenly_lacks_most_customers_unsubscribes_nobody(shopify, connect):
    for number in range(12):
        shopify.add_customer(f"{number}@example.com", "SUBSCRIBED", stamp(days=30))
    connect(shopify)
    sync()
    shopify.customers.clear()
    sync("--full")
    assert len(subscribers()) == 12
