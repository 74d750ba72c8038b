from django.core.checks import Tags
from django.core.management.commands import migrate


class Command(migrate.Command):
    # The other checks import every view, which takes three times as long as the command itself.
    requires_system_checks = (Tags.database, Tags.models)
