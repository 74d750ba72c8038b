import argparse
from typing import Any

from django.db import connections

from stylist.management.base import ShopCommand
from stylist.operations.processes import PROCESSES, run_process


class Command(ShopCommand):
    help = "Run one of a shop's processes: the web server, a queue's worker, or beat."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("process", choices=PROCESSES)
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, process: str, host: str, port: int, **_: Any) -> None:
        connections.close_all()  # An open connection must not be forked.
        run_process(process, host=host, port=port)
