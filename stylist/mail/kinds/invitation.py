"""One invitation to each imported subscriber who has never signed in."""

from django.db.models import QuerySet

from stylist.accounts.models import User
from stylist.customers.models import ConsentOrigin
from stylist.mail.audience import subscribers, with_verified_address
from stylist.mail.kinds.base import MailingKind
from stylist.shop.models import Shop


class Invitation(MailingKind):
    subject = "Meet your personal stylist at {shop}"
    template = "invitation"
    no_longer_wanted = "No longer subscribed, or has signed in"

    def recipients(self, shop: Shop) -> QuerySet[User]:
        imported = subscribers().filter(subscription__origin=ConsentOrigin.IMPORT)
        return with_verified_address(imported).filter(last_login=None)
