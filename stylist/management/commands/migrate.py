from typing import Any

from django.core.checks import Tags
from django.core.management.commands import migrate

from stylist.management.base import naming_a_full_disk, require_keys


class Command(migrate.Command):
    # The other checks import every view, which takes three times as long as the command itself.
    requires_system_checks = (Tags.database, Tags.models)

    @naming_a_full_disk()
    def handle(self, *args: Any, **options: Any) -> None:
        require_keys()
        super().handle(*args, **options)
        require_keys()  # Only now may there be a table to record them in.
