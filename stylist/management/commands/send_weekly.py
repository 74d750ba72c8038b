from typing import Any

from django.core.management.base import CommandError

from stylist.mail.mailings import start_weekly
from stylist.mail.runner import MailIsWaiting, finish_mailing
from stylist.management.base import ShopCommand


class Command(ShopCommand):
    help = "Run this week's mailing now. A second run sends only what is still owed."

    def handle(self, *args: Any, **options: Any) -> None:
        mailing = start_weekly()
        try:
            progress = finish_mailing(mailing=mailing)
        except MailIsWaiting as error:
            raise CommandError(error) from error
        self.say(f"{mailing} ({mailing.status}): {progress}.")
