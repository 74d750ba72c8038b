import os
import sys
from argparse import ArgumentParser
from multiprocessing import get_context
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connections

from stylist.cli import command_line
from stylist.management.commands import serve

HOST = "127.0.0.1"
# The demo must never reach a real shop's database, mail server or bucket.
REAL_SHOP = ("STYLIST_", "DATABASE_", "REDIS_", "EMAIL_", "MAIL_", "ANYMAIL_", "SECRET_KEY")
SHARED_WITH_DEMO = ("STYLIST_VISION", "STYLIST_MODEL_DIR", "STYLIST_LOG_LEVEL")


class Command(serve.Command):
    help = "Set up a demo shop in its own data folder, and serve it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, port: int, **_: Any) -> None:
        if not settings.STYLIST_DEMO:
            os.execve(sys.executable, command_line("demo", f"--port={port}"), _environment(port))
        super().handle(host=HOST, port=port)

    def prepare(self, address: str) -> str:
        from stylist.demo.setup import demo_logins, set_up_demo

        # In a process of its own, since one that has opened the encoder cannot be forked.
        connections.close_all()
        filling = get_context("fork").Process(target=set_up_demo, kwargs={"say": self.say})
        filling.start()
        filling.join()
        if filling.exitcode:
            raise CommandError("The demo shop could not be set up.")
        logins = demo_logins()
        return "\n".join(
            [
                f"\nThe demo shop is open. Start here: {address}/demo/\n",
                *(f"  {role:<8} {email:<22} {password}" for role, email, password in logins),
                f"\nIts data is in {settings.DATA_DIR}. Ctrl-C stops it.",
            ]
        )


def _environment(port: int) -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(SHARED_WITH_DEMO) or not name.startswith(REAL_SHOP)
    }
    return kept | {
        "EMAIL_FROM": "hello@shop.example",
        "STYLIST_DEMO": "true",
        "STYLIST_DATA_DIR": str(settings.DATA_DIR / "demo"),
        "STYLIST_URL": f"http://{HOST}:{port}",
    }
