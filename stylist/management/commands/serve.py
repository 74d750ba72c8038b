from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connections

from stylist.accounts.models import User
from stylist.management.base import ShopCommand
from stylist.operations.supervisor import check_address, supervise


class Command(ShopCommand):
    help = "Migrate, then run the web server, the workers and beat on this machine."
    checks_keys = False  # `migrate` does, and by then `demo` has left the real shop.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="The address to listen on.")

    def handle(self, *, host: str, port: int, **_: Any) -> None:
        try:
            check_address(host, port)
        except (OSError, OverflowError) as error:
            raise CommandError(f"Cannot listen on port {port}: {error}. Try --port.") from error
        call_command("migrate", verbosity=0, skip_checks=True)
        greeting = self.prepare(f"http://{host}:{port}")
        connections.close_all()
        try:
            supervise(host=host, port=port, on_ready=lambda: self.say(greeting))
        except ChildProcessError as error:
            raise CommandError(error) from error

    def prepare(self, address: str) -> str:
        """Do what must precede serving, and return what to say once the shop answers."""
        lines = [f"Serving at {address}, with data in {settings.DATA_DIR}. Ctrl-C stops it."]
        if not User.objects.filter(is_staff=True).exists():
            lines.append("There is no staff login yet: make one with `create_staff EMAIL`.")
        if not settings.MAIL_IS_CONFIGURED:
            lines.append("Mail and signup are off until EMAIL_URL and STYLIST_URL are both set.")
        return "\n".join(lines)
