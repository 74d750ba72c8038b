"""Who may get each kind of mailing. Planning asks, and sending asks again for every message."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from recommender.models import Feedback, PhotoLike, Verdict
from stylist.accounts.models import User
from stylist.mail.models import Consent, ConsentOrigin, Delivery, Frequency, Mailing, State
from stylist.shop.models import Shop

REMINDER_AFTER = timedelta(days=3)


def may_receive(kind: str, shop: Shop) -> QuerySet[User]:
    verified = EmailAddress.objects.filter(
        user=OuterRef("pk"), email=OuterRef("email"), verified=True
    )
    users = User.objects.filter(
        Exists(verified), is_active=True, subscription__consent=Consent.GIVEN
    ).exclude(subscription__paused_until__gt=timezone.now())
    theirs = Delivery.objects.filter(user=OuterRef("pk"))

    if kind == Mailing.Kind.WEEKLY:
        return users
    if kind == Mailing.Kind.ARRIVALS:
        today = theirs.filter(arrivals_day=timezone.localdate(timezone=shop.zone))
        return users.filter(~Exists(today), subscription__frequency=Frequency.ALL)
    newcomers = users.filter(subscription__origin=ConsentOrigin.IMPORT, last_login=None)
    if kind == Mailing.Kind.INVITATION:
        return newcomers
    invited = theirs.filter(
        mailing__kind=Mailing.Kind.INVITATION, sent_at__lte=timezone.now() - REMINDER_AFTER
    )
    return newcomers.filter(Exists(invited))


def still_to_plan(mailing: Mailing, shop: Shop) -> QuerySet[User]:
    """The users who need a delivery in this mailing, which need not be saved yet."""
    users = may_receive(mailing.kind, shop)
    theirs = Delivery.objects.filter(user=OuterRef("pk"))
    if mailing.pk:
        users = users.exclude(Exists(theirs.filter(mailing=mailing)))
    if mailing.kind == Mailing.Kind.WEEKLY:
        # Digests that wait on a limit or an outage must not pile up and arrive together.
        earlier = Mailing.objects.filter(kind=mailing.kind, status=Mailing.Status.RUNNING)
        if waiting := list(earlier.exclude(week=mailing.week)):
            users = users.exclude(Exists(theirs.filter(mailing__in=waiting, state=State.PENDING)))
    return with_known_taste(users) if mailing.suggests_garments else users


def with_known_taste(users: QuerySet[User]) -> QuerySet[User]:
    likes = Feedback.objects.filter(shopper=OuterRef("pk"), verdict=Verdict.LIKED)
    photos = PhotoLike.objects.filter(shopper=OuterRef("pk"))
    return users.filter(Exists(likes) | Exists(photos))
