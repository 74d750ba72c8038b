import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError, ProgrammingError, connection
from django.db.migrations.recorder import MigrationRecorder

from core.disk import DISK_FULL, describe_free_space, is_disk_full
from core.tables.problems import RowProblem, UnreadableFile
from stylist.operations.signing_keys import KeyIsMissing, check_keys


def require_keys() -> None:
    try:
        check_keys()
    except KeyIsMissing as error:
        raise CommandError(error) from error


@contextmanager
def naming_a_full_disk(*folders: Path) -> Iterator[None]:
    """`folders` are where the block writes, if not in the data folder and the temporary one."""
    try:
        yield
    except Exception as error:
        if not is_disk_full(error) or str(error).startswith(DISK_FULL):
            raise
        places = folders or (settings.DATA_DIR, Path(os.environ.get("TMPDIR", "/tmp")))
        raise CommandError(f"{DISK_FULL} {describe_free_space(*places)}") from error


class ShopCommand(BaseCommand):
    """The base of our commands: data goes to standard output, and all else to standard error."""

    # Django's checks import every view, which would double the time that a command takes to start.
    requires_system_checks = ()
    checks_keys = True

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def print_lines(self, lines: Iterable[str]) -> None:
        """In UTF-8, whatever the locale."""
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        for line in lines:
            self.stdout.write(line)

    @naming_a_full_disk()
    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.checks_keys:
                require_keys()
            return super().execute(*args, **options)
        except (OperationalError, ProgrammingError) as error:
            if connection.connection is None:
                raise CommandError(f"Cannot open the database: {error}") from error
            if not MigrationRecorder(connection).has_table():
                raise CommandError("The database is empty. Run `migrate` first.") from error
            raise


class TableCommand(ShopCommand):
    """A command that reads a table, which comes as the options `file` and `encoding`."""

    needs_file = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs=None if self.needs_file else "?")
        parser.add_argument(
            "--encoding",
            type=_known_encoding,
            default="",
            help="of a text file whose letters come out wrong, such as cp1250",
        )

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except UnreadableFile as error:
            raise CommandError(error) from error

    def list_problems(self, problems: Iterable[RowProblem]) -> None:
        for row, message in problems:
            self.say(f"Row {row}: {message}")


class MappedTableCommand(TableCommand):
    """A command that guesses which column holds what. Corrections come as the option `map`."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            type=_field_and_column,
            metavar="FIELD=COLUMN",
            help="say which column holds a field",
        )


def _known_encoding(name: str) -> str:
    try:
        "".encode(name or "utf-8")
    except LookupError as error:
        raise ArgumentTypeError(f"there is no text encoding called {name}") from error
    return name


def _field_and_column(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write FIELD=COLUMN, such as product={text}")
    return field.strip(), column.strip()
