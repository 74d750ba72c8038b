"""One invitation to each subscriber from a file or the store who has never signed in."""

from django.db.models import Q

from stylist.customers.models import ConsentOrigin
from stylist.mail.audience import Conditions
from stylist.mail.kinds.base import MailingKind
from stylist.shop.models import Shop

_IMPORTED = (ConsentOrigin.IMPORT, ConsentOrigin.STORE)


class Invitation(MailingKind):
    subject = "Meet your personal stylist at {shop}"
    template = "invitation"
    eyebrow = "An invitation"
    heading = "Meet your personal stylist"

    def conditions(self, shop: Shop) -> Conditions:
        return super().conditions(shop) | {
            "is not an imported customer": Q(subscription__origin__in=_IMPORTED),
            "has already signed in": Q(last_login=None),
        }
