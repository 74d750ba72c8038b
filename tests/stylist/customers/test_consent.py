from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from stylist.customers.consent import (
    Choice,
    block_address,
    choose_mail,
    current_choice,
    find_suppressed,
    forget,
    import_consent,
)
from stylist.customers.models import Subscription, Suppression
from stylist.mail.account_mail import queue_mail
from stylist.mail.models import AccountMail
from tests.factories import make_user
from tests.stylist.mail.helpers import make_customer

pytestmark = pytest.mark.django_db


def import_yes(user):
    return import_consent(answers={user.pk: (True, None)}, evidence="later.csv")


def test_imported_consent_keeps_its_date_and_origin():
    user, agreed_at = make_user(), datetime(2021, 3, 4, tzinfo=UTC)
    assert import_consent(answers={user.pk: (True, agreed_at)}, evidence="first.csv") == 1
    assert import_yes(user) == 0

    row = Subscription.objects.values_list("consent", "decided_at", "origin", "evidence").get()
    assert row == ("given", agreed_at, "import", "first.csv")


def test_a_later_file_can_change_what_an_earlier_one_said():
    user = make_customer("ada@example.com", agreed=False)
    import_yes(user)
    assert current_choice(user) == Choice.ALL
    import_consent(answers={user.pk: (False, None)}, evidence="latest.csv")
    assert current_choice(user) == Choice.NONE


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
