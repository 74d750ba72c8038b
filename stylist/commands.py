from django.core.management.base import BaseCommand


class Command(BaseCommand):
    """The base of our commands: data goes to standard output, and all else to standard error."""

    # Django's checks import every view, which would double the time that a command takes to start.
    requires_system_checks = ()

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
