from typing import Any

from django.utils import timezone

from stylist.mail.alert_schedule import start_alerts
from stylist.mail.mailings import with_earlier_unfinished
from stylist.management.mailing_command import MailingCommand


class Command(MailingCommand):
    help = "Send today's alerts now. A second run mails only shoppers who have had none today."

    def handle(self, *args: Any, **options: Any) -> None:
        if mailing := start_alerts(news_until=timezone.now()):
            self.finish(with_earlier_unfinished(mailing))
        else:
            self.say("Nothing that a shopper liked is newly reduced or back in stock.")
