"""Every table's rows as lines of JSON, in a form that either database can load."""

import base64
import itertools
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Field, Model

from core.bulk import insert_rows

ROWS_A_LINE = 2_000
WRITTEN_AS_TEXT = {"DateField", "DateTimeField", "DecimalField", "DurationField", "UUIDField"}


def tables_of(apps: Apps) -> dict[str, type[Model]]:
    return {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}


@contextmanager
def one_moment() -> Iterator[None]:
    """Read every table as it stood at one moment, while the shop goes on writing."""
    # On SQLite, atomic() would take the write lock for the whole backup.
    begin = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ"}
    with connection.cursor() as cursor:
        cursor.execute(begin[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """One transaction for changes to both tables and rows."""
    # SQLite alters tables only with its foreign key checks off, and cannot turn them off midway.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield
        connection.check_constraints()


def migrate_to(migrations: list[tuple[str, str]] | None = None) -> Apps:
    """Apply these migrations, or all, inside a transaction. Returns the models as they then are."""

    def check_rows(step: str, *_: object) -> None:
        # PostgreSQL alters no table while checks of its rows are pending.
        if step == "apply_start" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_rows)
    return executor.migrate(migrations or executor.loader.graph.leaf_nodes()).apps


def dump_table(model: type[Model]) -> Iterator[bytes]:
    """The column names, and then the rows in runs, a line each."""
    fields = model._meta.concrete_fields
    names = [field.attname for field in fields]
    yield _line(names)
    # A row with a binary column can be megabytes, such as a block of photo vectors.
    run = 20 if any(field.get_internal_type() == "BinaryField" for field in fields) else ROWS_A_LINE
    rows = model._base_manager.order_by("pk").values_list(*names).iterator(chunk_size=run)
    while chunk := list(itertools.islice(rows, run)):
        yield _line(chunk)


def load_table(model: type[Model], lines: Iterable[bytes]) -> None:
    runs = map(json.loads, lines)
    names = next(runs)
    fields = {field.attname: field for field in model._meta.concrete_fields}
    parsers = {i: parse for i, name in enumerate(names) if (parse := _parser(fields[name]))}
    for rows in runs:
        for row in rows:
            for position, parse in parsers.items():
                if row[position] is not None:
                    row[position] = parse(row[position])
        insert_rows(model, names, rows)


def drop_all_tables() -> None:
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def empty_tables(tables: Iterable[str]) -> None:
    """Remove the rows that migrations put there, such as the starter vocabulary."""
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(tables)))


def continue_ids(models: Iterable[type[Model]]) -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models)):
            cursor.execute(statement)


def gather_statistics() -> None:
    """Until PostgreSQL has them, it plans as if tables were tiny, and a mailing crawls."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=_as_text).encode() + b"\n"


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _parser(field: "Field[Any, Any]") -> Callable[[str], Any] | None:
    kind = field.get_internal_type()
    if kind == "BinaryField":
        return base64.b64decode
    return field.to_python if kind in WRITTEN_AS_TEXT else None
