"""Who may be mailed. Each condition stands under the words for someone who does not meet it."""

from allauth.account.models import EmailAddress
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from stylist.customers.models import Consent

# The words follow the shopper's address, as in "ada@example.com is not subscribed".
Conditions = dict[str, Q]


def subscriber_conditions() -> Conditions:
    verified = EmailAddress.objects.filter(email=OuterRef("email"), verified=True)
    return {
        "has an account that is switched off": Q(is_active=True),
        "is not subscribed": Q(subscription__consent=Consent.GIVEN),
        "is taking a break from mail": ~Q(subscription__paused_until__gt=timezone.now()),
        "has not confirmed their address": Q(Exists(verified)),
    }
