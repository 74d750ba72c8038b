from typing import Any

from django.core.management import call_command
from django.core.management.commands import migrate

from stylist.management.base import ShopCommand
from stylist.operations.signing_keys import accept_keys


class Command(ShopCommand):
    help = "Let a shop start without a signing key that is gone for good."
    checks_keys = False

    def handle(self, **_: Any) -> None:
        call_command(migrate.Command(), verbosity=0, skip_checks=True)  # Ours would refuse.
        accept_keys()
        self.say(
            "The shop now asks only for the keys that it has. Links mailed under a lost key no"
            " longer work, and an import can bring back customers who were deleted under it."
        )
