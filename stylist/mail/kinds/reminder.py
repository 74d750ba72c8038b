"""One reminder to each customer who was invited some days ago and has not come."""

from datetime import timedelta

from django.db.models import OuterRef
from django.utils import timezone

from core.queries import has_row
from stylist.mail.audience import Conditions
from stylist.mail.kinds.invitation import Invitation
from stylist.mail.models import Delivery, Mailing
from stylist.shop.models import Shop

REMINDER_AFTER = timedelta(days=3)


class Reminder(Invitation):
    subject = "Your stylist at {shop} is ready when you are"
    eyebrow = "Still open"
    heading = "Your stylist is ready when you are"

    def conditions(self, shop: Shop) -> Conditions:
        invited = Delivery.objects.filter(
            user=OuterRef("pk"),
            mailing__kind=Mailing.Kind.INVITATION,
            sent_at__lte=timezone.now() - REMINDER_AFTER,
        )
        return super().conditions(shop) | {
            f"was not invited {REMINDER_AFTER.days} or more days ago": has_row(invited)
        }
