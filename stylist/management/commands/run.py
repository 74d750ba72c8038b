import argparse
from typing import Any

from django.db import connections

from stylist.management.base import ShopCommand
from stylist.operations.processes import PROCESSES, run_process
from stylist.operations.supervisor import stop_with_supervisor


class Command(ShopCommand):
    help = "Run one of a shop's processes: the web server, a queue's worker, or beat."

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("process", choices=PROCESSES)
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *, process: str, host: str, port: int, supervised: bool, **_: Any) -> None:
        if supervised:
            stop_with_supervisor()
        connections.close_all()  # An open connection must not be forked.
        run_process(process, host=host, port=port)
