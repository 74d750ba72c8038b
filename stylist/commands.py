from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError, ProgrammingError, connection
from django.db.migrations.recorder import MigrationRecorder


class Command(BaseCommand):
    """The base of our commands: data goes to standard output, and all else to standard error."""

    # Django's checks import every view, which would double the time that a command takes to start.
    requires_system_checks = ()

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (OperationalError, ProgrammingError) as error:
            if connection.connection is None:
                raise CommandError(f"Cannot open the database: {error}") from error
            if not MigrationRecorder(connection).has_table():
                raise CommandError("The database is empty. Run `migrate` first.") from error
            raise
