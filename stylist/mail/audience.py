"""Who may get each kind of mailing. Planning asks, and sending asks again for every message."""

from datetime import timedelta
from typing import Any

from allauth.account.models import EmailAddress
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from recommender.models import Feedback, PhotoLike, Verdict
from stylist.accounts.models import User
from stylist.mail.models import Consent, ConsentOrigin, Delivery, Frequency, Mailing
from stylist.shop.models import Shop

REMINDER_AFTER = timedelta(days=3)


def has_row(rows: QuerySet[Any]) -> Q:
    """Like Exists, but always one index look-up for each outer row.

    PostgreSQL turns an EXISTS into a join. Its statistics know nothing of today's deliveries, so
    it may choose one that reads them all again for every shopper.
    """
    return Q(Coalesce(Subquery(rows.values(found=Value(True))[:1]), False))


def subscribers(kind: str) -> QuerySet[User]:
    users = User.objects.filter(is_active=True, subscription__consent=Consent.GIVEN)
    if kind == Mailing.Kind.ARRIVALS:
        users = users.filter(subscription__frequency=Frequency.ALL)
    return users.exclude(subscription__paused_until__gt=timezone.now())


def may_receive(kind: str, shop: Shop) -> QuerySet[User]:
    verified = EmailAddress.objects.filter(email=OuterRef("email"), verified=True)
    users = subscribers(kind).filter(Exists(verified))
    theirs = Delivery.objects.filter(user=OuterRef("pk"))

    if kind == Mailing.Kind.WEEKLY:
        return users
    if kind == Mailing.Kind.ARRIVALS:
        today = theirs.filter(arrivals_day=timezone.localdate(timezone=shop.zone))
        return users.filter(~has_row(today))
    newcomers = users.filter(subscription__origin=ConsentOrigin.IMPORT, last_login=None)
    if kind == Mailing.Kind.INVITATION:
        return newcomers
    invited = theirs.filter(
        mailing__kind=Mailing.Kind.INVITATION, sent_at__lte=timezone.now() - REMINDER_AFTER
    )
    return newcomers.filter(has_row(invited))


def audience_of(kind: str, shop: Shop) -> QuerySet[User]:
    users = may_receive(kind, shop)
    return with_known_taste(users) if Mailing(kind=kind).suggests_garments else users


def with_known_taste(users: QuerySet[User]) -> QuerySet[User]:
    likes = Feedback.objects.filter(shopper=OuterRef("pk"), verdict=Verdict.LIKED)
    photos = PhotoLike.objects.filter(shopper=OuterRef("pk"))
    return users.filter(has_row(likes) | has_row(photos))
