"""What a colleague may do."""

from allauth.account.models import EmailAddress
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Q, QuerySet

from stylist.accounts.models import User
from stylist.accounts.sessions import end_sessions, find_sessions


class Role(models.TextChoices):
    ASSISTANT = "assistant", "Assistant"
    STAFF = "staff", "Staff"


def colleagues() -> QuerySet[User]:
    return User.objects.filter(Q(is_staff=True) | Q(is_assistant=True)).order_by("email")


def add_colleague(*, email: str, role: Role) -> User:
    """Give an address a role, which opens only once its owner signs in. Raises ValidationError."""
    email = email.lower()
    # A shopper stays signed in for a year, on devices that were never meant to open staff pages.
    shoppers = User.objects.filter(email=email, is_staff=False, is_assistant=False)
    ids = list(shoppers.values_list("pk", flat=True))
    sessions = find_sessions(addresses=[], user_ids=ids) if ids else []
    with transaction.atomic():
        user, _ = User.objects.get_or_create(
            email=email, defaults={"password": make_password(None)}
        )
        if not user.is_active:
            raise ValidationError("That address has an account that is switched off.")
        EmailAddress.objects.get_or_create(user=user, email=email, defaults={"primary": True})
        set_role(user=user, role=role)
        end_sessions(keys=sessions)
    return user


def set_role(*, user: User, role: Role | None) -> None:
    """With None, they keep only what any shopper has."""
    user.is_staff = user.is_superuser = role == Role.STAFF
    user.is_assistant = role == Role.ASSISTANT
    user.save(update_fields=["is_staff", "is_superuser", "is_assistant"])
