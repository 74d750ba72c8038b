"""The groups of people that each kind of mailing draws its audience from."""

from allauth.account.models import EmailAddress
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from stylist.accounts.models import User
from stylist.customers.models import Consent


def subscribers() -> QuerySet[User]:
    users = User.objects.filter(is_active=True, subscription__consent=Consent.GIVEN)
    return users.exclude(subscription__paused_until__gt=timezone.now())


def with_verified_address(users: QuerySet[User]) -> QuerySet[User]:
    return users.filter(Exists(EmailAddress.objects.filter(email=OuterRef("email"), verified=True)))
