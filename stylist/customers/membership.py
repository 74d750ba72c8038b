"""Joining, changing address and leaving. Each changes an account and its consent together."""

from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.utils import timezone

from core.bulk import in_chunks
from recommender.models import Departments, Shopper, birth_year_at
from stylist.accounts.models import User
from stylist.accounts.personal_data import erase_account, erase_mentions
from stylist.accounts.sessions import end_sessions, find_sessions
from stylist.accounts.signup import Answers
from stylist.customers.consent import ConsentRecord, apply_consent, choose_mail
from stylist.customers.models import Consent, ConsentOrigin, Suppression
from stylist.customers.opt_out_file import OptOut
from stylist.customers.suppressions import GONE, forget, forget_former_address, suppress

_CLEARED_AT_ONCE = 5000
_TIME_TO_SIGN_UP = timedelta(days=2)


@transaction.atomic
def finish_signup(*, user: User, answers: Answers) -> None:
    """Call once the code has proved the address. An account in use keeps what it has."""
    if not user.last_login:
        user.password = answers["password_hash"]
        user.save(update_fields=["password"])
    if not (user.last_login and Shopper.objects.filter(user=user).exists()):
        gender, age, mail = answers["gender"], answers["age"], answers["mail"]
        describe_shopper(user=user, gender=gender, age=age, mail=mail)


def clear_abandoned_signups() -> None:
    """Erase the addresses whose code was never typed. They may sign up or be imported later."""
    abandoned = User.objects.filter(
        date_joined__lt=timezone.now() - _TIME_TO_SIGN_UP,
        last_login=None,
        password__startswith=UNUSABLE_PASSWORD_PREFIX,
        is_staff=False,
        is_active=True,
        shopper=None,
        customer=None,
        subscription=None,
    )
    if addresses := list(abandoned.values_list("email", flat=True)[:_CLEARED_AT_ONCE]):
        end_sessions(keys=find_sessions(addresses=addresses))
        with transaction.atomic():
            abandoned.filter(email__in=addresses).delete()


@transaction.atomic
def describe_shopper(*, user: User, gender: str, age: int, mail: str) -> None:
    Shopper.objects.update_or_create(
        user=user,
        defaults={
            "gender": gender,
            "birth_year": birth_year_at(age),
            "departments": Departments.preset_for(gender),
        },
    )
    choose_mail(user=user, choice=mail, origin=ConsentOrigin.SIGNUP)


def drop_former_address(*, user: User, former: str, own_session: str | None) -> None:
    """Call once the user has a new address. Other browsers that know the old one are signed out."""
    sessions = set(find_sessions(addresses=[former])) - {own_session or ""}
    with transaction.atomic():
        forget_former_address(user=user, former=former)
        erase_mentions(address=former)
        end_sessions(keys=list(sessions))


def delete_account(*, user: User) -> None:
    delete_accounts(users=[user])


def delete_accounts(*, users: Collection[User]) -> None:
    sessions = find_sessions(addresses=[u.email for u in users], user_ids=[u.pk for u in users])
    with transaction.atomic():
        for user in users:
            forget(user=user)
            erase_account(user=user)
        end_sessions(keys=sessions)


@transaction.atomic
def repeat_opt_outs(*, opt_outs: Collection[OptOut]) -> None:
    """Apply to a restored shop the noes and deletions that came after its backup.

    People are found by id, since they may have changed address in between.
    """
    strongest_last = sorted(opt_outs, key=lambda opt_out: (opt_out.reason in GONE, opt_out.at))
    suppress(list({opt_out.digest: opt_out for opt_out in strongest_last}.values()))
    ids = sorted({opt_out.user_id for opt_out in opt_outs if opt_out.user_id})
    chunks = (User.objects.filter(pk__in=some) for some in in_chunks(ids))
    users = {user.pk: user for chunk in chunks for user in chunk}
    records, deleted = [], set()
    for _, user_id, reason, at in strongest_last:
        if user_id not in users:
            continue
        if reason == Suppression.Reason.DELETED:
            deleted.add(users[user_id])
        else:
            consent = Consent.UNSUBSCRIBED.value if reason in GONE else reason
            records.append(ConsentRecord(users[user_id].email, consent, at))
    apply_consent(records=records, origin=ConsentOrigin.EARLIER)
    if deleted:
        delete_accounts(users=deleted)
