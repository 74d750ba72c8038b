from collections.abc import Iterable

from django.core.management.base import CommandError

from stylist.mail.imported_customers import count_waiting
from stylist.mail.models import Mailing
from stylist.mail.runner import MailIsWaiting, finish_mailing
from stylist.management.base import ShopCommand
from stylist.shop.models import Shop


class MailingCommand(ShopCommand):
    def finish(self, mailings: Iterable[Mailing]) -> None:
        """Send each in this process, and fail at the end if any mail is left waiting."""
        errors = []
        for mailing in mailings:
            try:
                tally = finish_mailing(mailing=mailing)
            except MailIsWaiting as error:
                errors.append(str(error))
            else:
                self.say(f"{mailing} ({mailing.status}): {tally}. {mailing.problem}".strip())
        if waiting := sum(count for _, count in count_waiting(Shop.current())):
            self.say(f"Left out: {waiting:,} imported customers whom staff have yet to start.")
        if errors:
            raise CommandError("\n".join(errors))
