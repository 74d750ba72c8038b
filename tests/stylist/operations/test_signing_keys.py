import io

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import CommandError, call_command

from stylist.customers.consent import withdraw_consent
from stylist.customers.models import ConsentOrigin
from stylist.operations.models import UsedKey
from stylist.operations.signing_keys import KeyIsMissing, check_keys

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def first_key(settings, tmp_path, db):
    settings.SECRET_KEY_FILE = tmp_path / "secret.key"
    settings.SECRET_KEY, settings.SECRET_KEY_IS_NEW = "first", False
    check_keys()


def lose_key(settings):
    settings.SECRET_KEY, settings.SECRET_KEY_IS_NEW = "made just now", True


def sign_a_session(user):
    SessionStore().create()


def unsubscribe(user):
    withdraw_consent(user=user, origin=ConsentOrigin.MAIL)


@pytest.mark.parametrize("command", ["migrate", "send_weekly", "run web", "backup shop.zip"])
def test_a_lost_key_stops_every_command_and_is_not_replaced(settings, shopper, command):
    lose_key(settings)
    with pytest.raises(CommandError, match=r"put it back in .*secret\.key"):
        call_command(*command.split())
    assert not settings.SECRET_KEY_FILE.exists()


def test_an_empty_shop_takes_any_key_and_saves_a_new_one(settings):
    lose_key(settings)
    check_keys()
    assert settings.SECRET_KEY_FILE.read_text() == "made just now"
    assert UsedKey.objects.count() == 1


def test_a_key_may_be_replaced_only_while_the_earlier_one_is_a_fallback(settings, shopper):
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "second", ["first"]
    check_keys()
    for settings.SECRET_KEY in ("first", "second"):
        settings.SECRET_KEY_FALLBACKS = []
        with pytest.raises(KeyIsMissing):
            check_keys()


@pytest.mark.django_db(transaction=True)
def test_an_operator_can_give_a_key_up(settings, shopper):
    lose_key(settings)
    call_command("forget_lost_keys", stderr=io.StringIO())
    check_keys()
    assert settings.SECRET_KEY_FILE.read_text() == "made just now"


@pytest.mark.parametrize("use_key", [sign_a_session, unsubscribe])
def test_an_upgraded_shop_knows_its_key_by_what_it_signed(settings, shopper, use_key):
    use_key(shopper.user)
    UsedKey.objects.all().delete()
    settings.SECRET_KEY = "another"
    with pytest.raises(KeyIsMissing):
        check_keys()
    settings.SECRET_KEY = "first"
    check_keys()
    assert UsedKey.objects.count() == 1


def test_an_upgraded_shop_that_signed_nothing_takes_its_key_but_not_a_new_one(settings, shopper):
    UsedKey.objects.all().delete()
    lose_key(settings)
    with pytest.raises(KeyIsMissing):
        check_keys()
    settings.SECRET_KEY, settings.SECRET_KEY_IS_NEW = "first", False
    check_keys()
    assert UsedKey.objects.count() == 1
