from typing import Any

from stylist.mail.mailings import start_weekly, with_earlier_unfinished
from stylist.management.mailing_command import MailingCommand


class Command(MailingCommand):
    help = "Run this week's mailing now. A second run sends only what is still owed."

    def handle(self, *args: Any, **options: Any) -> None:
        self.finish(with_earlier_unfinished(start_weekly()))
