import contextlib
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from stylist.accounts.models import User
from stylist.customers.consent import (
    Choice,
    ConsentRecord,
    apply_consent,
    block_address,
    current_choice,
    give_consent,
    withdraw_consent,
)
from stylist.customers.membership import delete_account, drop_former_address, repeat_opt_outs
from stylist.customers.opt_out_file import UnusableOptOuts, read_opt_outs
from tests.factories import make_user
from tests.stylist.customers.helpers import find_suppressed

pytestmark = pytest.mark.django_db


@pytest.fixture
def file(settings, tmp_path):
    settings.OPT_OUT_FILE = tmp_path / "opt-outs.jsonl"
    return settings.OPT_OUT_FILE


@pytest.fixture
def lost(file, django_capture_on_commit_callbacks):
    """What happens inside reaches the file, and is then lost from the database."""

    @contextlib.contextmanager
    def after_the_backup():
        with transaction.atomic():
            with django_capture_on_commit_callbacks() as callbacks:
                yield
            transaction.set_rollback(True)
        for callback in callbacks:
            if getattr(callback, "args", None):
                callback()

    return after_the_backup


@pytest.fixture
def read(file, settings):
    started = timezone.now()
    return lambda since=started: read_opt_outs(file, since=since, keys=[settings.SECRET_KEY])


def subscriber(name):
    user = make_user(f"{name}@example.com")
    give_consent(user=user, origin="signup")
    return user


def move(user, address):
    former, user.email = user.email, address
    user.save()
    drop_former_address(user=user, former=former, own_session=None)


def test_every_way_of_leaving_is_repeated_and_repeating_twice_is_harmless(lost, read, file):
    names = ["stays", "unsubscribes", "bounces", "imported", "deletes", "moves", "moves-and-goes"]
    _, unsubscribes, bounces, imported, deletes, moves, goes = map(subscriber, names)
    with lost():
        withdraw_consent(user=unsubscribes, origin="mail")
        block_address(address=bounces.email, reason="bounced", at=timezone.now())
        apply_consent(records=[ConsentRecord(imported.email, "not_given")], origin="import")
        delete_account(user=deletes)
        move(moves, "moved@example.com")
        move(goes, "gone@example.com")
        delete_account(user=goes)
        delete_account(user=subscriber("came-and-went"))
    assert "@" not in file.read_text()
    assert User.objects.count() == 7

    for _ in range(2):
        repeat_opt_outs(opt_outs=read()[0])
        choices = {user.email.split("@")[0]: current_choice(user) for user in User.objects.all()}
        assert choices.pop("stays") == Choice.ALL
        assert choices == dict.fromkeys(["unsubscribes", "bounces", "imported", "moves"], "none")
    gone = [f"{name}@example.com" for name in ("deletes", "gone", "came-and-went")]
    assert find_suppressed(gone) == dict.fromkeys(gone, "deleted")


def test_what_the_backup_already_knows_is_left_out(lost, read):
    with lost():
        withdraw_consent(user=make_user(), origin="mail")
    assert read(timezone.now() + timedelta(seconds=1)) == (set(), 0)


def test_a_line_cut_off_by_a_crash_spoils_no_other(lost, read, file):
    file.write_text('{"written": "20')
    with lost():
        withdraw_consent(user=make_user(), origin="mail")
    opt_outs, damaged = read()
    assert (len(opt_outs), damaged) == (1, 1)


def test_another_shops_file_or_another_kind_of_file_is_refused(lost, read, file, settings):
    with lost():
        withdraw_consent(user=make_user(), origin="mail")
    settings.SECRET_KEY = "this shop's"
    with pytest.raises(UnusableOptOuts, match="signing key"):
        read()
    file.write_bytes(b"PK\x03\x04\xff")
    with pytest.raises(UnusableOptOuts, match="not a file of opt-outs"):
        read()
