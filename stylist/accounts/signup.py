"""Signing up, in two halves around the emailed code.

The address may be new, an imported customer's, or already in use. All three get the same page and
the same mail, so the form tells a stranger nothing, and no existing record changes before the code
has shown that the address is the visitor's own.
"""

from typing import TypedDict

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from stylist.accounts.models import User

SESSION_KEY = "signup_answers"


class Answers(TypedDict):
    email: str
    password_hash: str
    gender: str
    age: int
    mail: str


@transaction.atomic
def begin_signup(*, request: HttpRequest, answers: Answers) -> User:
    """Find or make the account, and keep the answers in the session until the code is typed."""
    request.session[SESSION_KEY] = answers
    email = answers["email"]
    # The password waits too, or a stranger's would open the account once an import filled it.
    user, _ = User.objects.get_or_create(email=email, defaults={"password": make_password(None)})
    EmailAddress.objects.get_or_create(user=user, email=email, defaults={"primary": True})
    return user


def take_answers(*, request: HttpRequest, user: User) -> Answers | None:
    """The answers that were waiting for this user's code, if it is a signup that they finish."""
    answers: Answers | None = request.session.pop(SESSION_KEY, None)
    return answers if answers and answers["email"] == user.email else None


def note_first_sign_in(*, user: User) -> None:
    """Call before signing someone in. An imported customer joins now, not when imported."""
    if user.last_login is None:
        user.date_joined = timezone.now()
        user.save(update_fields=["date_joined"])
