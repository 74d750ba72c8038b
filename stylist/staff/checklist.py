"""What a shop must do before it goes live."""

from dataclasses import astuple, dataclass
from typing import Self

from catalog.models import Garment
from stylist.mail.account_mail import has_sent_test_mail
from stylist.shop.models import Shop

# The steps that only staff can know to be done, and where that is kept.
TICKED_BY_STAFF = {"records": "mail_records_checked", "link": "signup_link_shared"}


@dataclass(frozen=True)
class Checklist:
    details: bool
    catalogue: bool
    test_mail: bool
    records: bool
    link: bool

    @classmethod
    def of(cls, shop: Shop) -> Self:
        return cls(
            details=bool(shop.postal_address and shop.reply_to),
            catalogue=Garment.objects.filter(status=Garment.Status.PUBLISHED).exists(),
            test_mail=has_sent_test_mail(),
            records=shop.mail_records_checked,
            link=shop.signup_link_shared,
        )

    @property
    def done(self) -> int:
        return sum(astuple(self))

    @property
    def total(self) -> int:
        return len(astuple(self))


def tick_step(*, step: str) -> None:
    Shop.change(**{TICKED_BY_STAFF[step]: True})
