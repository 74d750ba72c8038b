"""One reminder to each customer who was invited some days ago and has not come."""

from datetime import timedelta

from django.db.models import OuterRef, QuerySet
from django.utils import timezone

from core.queries import has_row
from stylist.accounts.models import User
from stylist.mail.kinds.invitation import Invitation
from stylist.mail.models import Delivery, Mailing
from stylist.shop.models import Shop

REMINDER_AFTER = timedelta(days=3)


class Reminder(Invitation):
    subject = "Your stylist at {shop} is ready when you are"

    def recipients(self, shop: Shop) -> QuerySet[User]:
        invited = Delivery.objects.filter(
            user=OuterRef("pk"),
            mailing__kind=Mailing.Kind.INVITATION,
            sent_at__lte=timezone.now() - REMINDER_AFTER,
        )
        return super().recipients(shop).filter(has_row(invited))
