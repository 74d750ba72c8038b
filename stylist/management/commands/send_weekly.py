from typing import Any

from django.core.management.base import CommandError

from stylist.mail.imported_customers import count_waiting
from stylist.mail.mailings import start_weekly, weekly_mailings_to_finish
from stylist.mail.runner import MailIsWaiting, finish_mailing
from stylist.management.base import ShopCommand
from stylist.shop.models import Shop


class Command(ShopCommand):
    help = "Run this week's mailing now. A second run sends only what is still owed."

    def handle(self, *args: Any, **options: Any) -> None:
        errors = []
        for mailing in weekly_mailings_to_finish(start_weekly()):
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
