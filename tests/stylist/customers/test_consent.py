from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from stylist.customers.consent import (
    Choice,
    ConsentRecord,
    apply_consent,
    block_address,
    choose_mail,
    current_choice,
)
from stylist.customers.consent_rules import VOUCHED
from stylist.customers.models import Subscription, Suppression
from stylist.customers.suppressions import forget
from stylist.mail.account_mail import queue_mail
from stylist.mail.models import AccountMail
from tests.factories import make_user
from tests.stylist.customers.helpers import find_suppressed
from tests.stylist.mail.helpers import make_customer

pytestmark = pytest.mark.django_db


def hear(user, consent, at=None, source="a column"):
    """Returns how many it subscribed."""
    record = ConsentRecord(user.email, consent, at, source)
    return len(apply_consent(records=[record], origin="import", evidence="list.csv"))


def import_yes(user):
    return hear(user, "given")


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_imported_consent_keeps_its_date_and_origin():
    user, agreed_at = make_user(), datetime(2021, 3, 4, tzinfo=UTC)
    assert hear(user, "given", agreed_at) == 1
    assert import_yes(user) == 0

    row = Subscription.objects.values_list("consent", "decided_at", "origin", "evidence").get()
    assert row == ("given", agreed_at, "import", "list.csv, a column")


@pytest.mark.parametrize(
    ("no", "yes", "source", "is_subscribed"),
    [
        (9, 5, "a column", True),
        (5, 9, "a column", False),
        (9, None, "a column", False),
        (None, 5, "a column", False),
        (9, 5, VOUCHED, False),
        (9, -400, "a column", False),
    ],
)
@pytest.mark.parametrize("no_comes_first", [True, False])
def test_only_a_later_dated_yes_overturns_a_no(no, yes, source, is_subscribed, no_comes_first):
    user = make_user()
    answers = [("given", yes and days_ago(yes), source), ("not_given", no and days_ago(no))]
    for answer in answers[:: -1 if no_comes_first else 1]:
        hear(user, *answer)
    assert (current_choice(user) == Choice.ALL) == is_subscribed


def test_a_no_beats_a_yes_of_the_same_instant():
    user, at = make_user(), days_ago(3)
    hear(user, "not_given", at)
    assert hear(user, "given", at) == 0


def test_a_yes_dated_in_the_future_does_not_ripen(time_machine):
    user, future = make_user(), days_ago(-30)
    hear(user, "given", future)
    choose_mail(user=user, choice=Choice.NONE, origin="settings")
    time_machine.move_to(days_ago(-60))
    assert hear(user, "given", future) == 0


def test_her_own_no_on_top_of_an_imported_one_moves_its_date():
    user = make_user()
    hear(user, "not_given", days_ago(9))
    choose_mail(user=user, choice=Choice.NONE, origin="signup")
    assert hear(user, "given", days_ago(5)) == 0


@pytest.mark.parametrize(("days", "choice"), [(None, "none"), (0, "none"), (5, "all")])
def test_a_later_no_from_the_shop_beats_a_yes_given_here(days, choice):
    user = make_customer("ada@example.com")
    choose_mail(user=user, choice=Choice.ALL, origin="signup")
    hear(user, "not_given", None if days is None else days_ago(days))
    assert current_choice(user) == choice


def test_the_no_that_every_export_repeats_is_not_a_later_one():
    user = make_customer("ada@example.com", agreed=False)
    choose_mail(user=user, choice=Choice.ALL, origin="settings")
    hear(user, "given", source=VOUCHED)
    hear(user, "not_given")
    assert current_choice(user) == Choice.ALL
    hear(user, "given")
    hear(user, "not_given")
    assert current_choice(user) == Choice.NONE


def test_never_subscribed_is_no_refusal_but_outweighs_vouching():
    user, other = make_user(), make_user()
    hear(user, "never_given")
    assert hear(user, "given", source=VOUCHED) == 0
    assert hear(user, "given") == 1
    choose_mail(user=other, choice=Choice.ALL, origin="signup")
    hear(other, "never_given")
    assert current_choice(other) == Choice.ALL


def test_history_is_only_added_to_and_tells_what_was_said_here():
    user = make_customer("ada@example.com")
    for choice in (Choice.NONE, Choice.ALL, Choice.WEEKLY):
        choose_mail(user=user, choice=choice, origin="settings")
    history = user.consent_events.values_list("consent", flat=True)
    assert list(history) == ["given", "unsubscribed", "given"]
    assert list(history.made_here()) == ["unsubscribed", "given"]


def test_no_import_overrides_an_unsubscribe():
    user = make_customer("ada@example.com")
    choose_mail(user=user, choice=Choice.NONE, origin="settings")
    assert import_yes(user) == 0
    assert current_choice(user) == Choice.NONE


def test_no_import_overrides_a_no_at_signup():
    user = make_user()
    choose_mail(user=user, choice=Choice.NONE, origin="signup")
    assert import_yes(user) == 0


def test_no_import_overrides_a_bounce_even_one_from_before_the_account():
    block_address(address="Ada@Example.com", reason=Suppression.Reason.BOUNCED, at=timezone.now())
    assert current_choice(make_customer("ada@example.com")) == Choice.NONE


def test_deletion_leaves_only_a_keyed_hash_which_still_stops_an_import(settings):
    user = make_customer("ada@example.com")
    queue_mail(to=user.email, subject="Code", text="123")
    forget(user=user)
    user.delete()

    assert not AccountMail.objects.exists()
    assert "example" not in str(list(Suppression.objects.values()))
    assert current_choice(make_customer("ada@example.com")) == Choice.NONE

    old_key, settings.SECRET_KEY = settings.SECRET_KEY, "another key"
    assert find_suppressed(["ada@example.com"]) == {}
    settings.SECRET_KEY_FALLBACKS = [old_key]
    assert find_suppressed(["ada@example.com"]) == {"ada@example.com": "deleted"}


def test_a_shopper_can_subscribe_again_themselves():
    user = make_customer("ada@example.com")
    for choice in (Choice.NONE, Choice.WEEKLY, Choice.PAUSE, Choice.ALL):
        choose_mail(user=user, choice=choice, origin="settings")
        assert current_choice(user) == choice


def test_saving_the_same_choice_again_moves_no_date(time_machine):
    user = make_user()
    choose_mail(user=user, choice=Choice.PAUSE, origin="signup")
    before = Subscription.objects.values().get()

    time_machine.move_to(timezone.now() + timedelta(days=5))
    choose_mail(user=user, choice=Choice.PAUSE, origin="settings")
    assert Subscription.objects.values().get() == before
