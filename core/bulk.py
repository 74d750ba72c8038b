"""Write many rows at the database's own speed.

`bulk_create` spends most of its time building a model instance and SQL for each row. These take
plain tuples instead, and use `executemany` on SQLite and `COPY` on PostgreSQL. A row's values come
in the order of `fields`, as Python values; a foreign key is given as its id. Each call is atomic.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import islice, repeat
from typing import Any

import msgspec
from django.db import connection, transaction
from django.db.backends.utils import CursorWrapper
from django.db.models import Field, Model

from core.versions import note_write

Row = Sequence[Any]

# NumPy's floats and strings are subclasses of Python's, which the encoder does not take.
_encoder = msgspec.json.Encoder(enc_hook=lambda v: float(v) if isinstance(v, float) else str(v))


def insert_rows(
    model: type[Model],
    fields: Sequence[str],
    rows: Iterable[Row],
    *,
    unique: Sequence[str] = (),
    update: Sequence[str] = (),
    only_if: str = "",
) -> int:
    """Insert rows, giving the other fields their defaults. Returns how many were written.

    A row that matches an existing one on the `unique` fields overwrites its `update` fields, or
    is skipped if there are none. `only_if` is an SQL condition for overwriting, in which `old`
    is the existing row and `excluded` the new one. With `update`, give each key once.
    """
    given = _fields(model, fields)
    others = [f for f in model._meta.concrete_fields if f not in given and not f.db_returning]
    # A column that is left out is null, and SQLite's driver is slow to pass a None.
    others = [field for field in others if field.pre_save(model(), add=True) is not None]
    defaults = [_adapter(field)(field.pre_save(model(), add=True)) for field in others]
    prepared = _prepare(given, rows, defaults)
    table, columns = _quote(model._meta.db_table), _columns(given + others)
    insert = f"INSERT INTO {table} AS old ({columns})"
    conflict = _on_conflict(_fields(model, unique), _fields(model, update), only_if)

    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            marks = ", ".join("?" * len(given + others))
            count = _execute_many(f"{insert} VALUES ({marks}) {conflict}", prepared)
        elif not unique:
            count = _copy(cursor, table, columns, prepared)
        else:
            with _incoming(cursor, table, columns, prepared):
                cursor.execute(f"{insert} SELECT {columns} FROM incoming {conflict}")
                count = cursor.rowcount
        note_write(model, count, altered=None if update else ())
    return count


def update_rows(model: type[Model], fields: Sequence[str], rows: Iterable[Row]) -> int:
    """Set `fields` on existing rows. Each row is the new values, then the primary key."""
    rows, given = list(rows), _fields(model, [*fields, model._meta.pk.name])
    *targets, key = (_columns([field]) for field in given)
    table, prepared = _quote(model._meta.db_table), _prepare(given, rows, [])

    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            assignments = ", ".join(f"{column} = ?" for column in targets)
            count = _execute_many(f"UPDATE {table} SET {assignments} WHERE {key} = ?", prepared)
        else:
            assignments = ", ".join(f"{column} = incoming.{column}" for column in targets)
            with _incoming(cursor, table, _columns(given), prepared):
                cursor.execute(
                    f"UPDATE {table} SET {assignments} FROM incoming"
                    f" WHERE {table}.{key} = incoming.{key}"
                )
                count = cursor.rowcount
        note_write(model, count, fields, altered=[row[-1] for row in rows])
    return count


def in_chunks(values: Sequence[Any], size: int = 5000) -> Iterator[Sequence[Any]]:
    """By default, as many as one query can look up on either database."""
    return (values[start : start + size] for start in range(0, len(values), size))


def _fields(model: type[Model], names: Iterable[str]) -> list[Field]:
    by_name = {
        name: field for field in model._meta.concrete_fields for name in (field.name, field.attname)
    }
    return [by_name[name] for name in names]


def _quote(name: str) -> str:
    return connection.ops.quote_name(name)


def _columns(fields: Iterable[Field]) -> str:
    return ", ".join(_quote(str(field.column)) for field in fields)


def _on_conflict(unique: list[Field], update: list[Field], only_if: str) -> str:
    if not unique:
        return ""
    if not update:
        return f"ON CONFLICT ({_columns(unique)}) DO NOTHING"
    assignments = ", ".join(f"{_columns([f])} = excluded.{_columns([f])}" for f in update)
    return f"ON CONFLICT ({_columns(unique)}) DO UPDATE SET {assignments} WHERE {only_if or 'TRUE'}"


def _unchanged(value: Any) -> Any:
    return value


def _to_json(value: Any) -> str | None:
    return None if value is None else _encoder.encode(value).decode()


def _adapter(field: Field) -> Callable[[Any], Any]:
    """How to turn this field's Python value into the driver's."""
    match field.get_internal_type():
        case "JSONField":
            return _to_json
        # Django's conversion is slow, and an import repeats the same few times and prices.
        case "DateTimeField":
            return lru_cache(4096)(connection.ops.adapt_datetimefield_value)
        case "DateField" | "DecimalField" | "UUIDField":
            return lru_cache(4096)(partial(field.get_db_prep_save, connection=connection))
        case "BooleanField" if connection.vendor == "sqlite" and not field.null:
            return int  # The driver takes far longer over a bool.
        case _:
            return _unchanged


def _prepare(fields: list[Field], rows: Iterable[Row], defaults: list[Any]) -> Iterator[Row]:
    """A column at a time, which leaves the looping to `map` and `zip`."""
    adapters, rows = list(map(_adapter, fields)), iter(rows)
    while chunk := list(islice(rows, 200)):
        columns = [
            column if adapt is _unchanged else map(adapt, column)
            for adapt, column in zip(adapters, zip(*chunk, strict=True), strict=True)
        ]
        yield from zip(*columns, *map(repeat, defaults), strict=False)


def _execute_many(sql: str, rows: Iterable[Row]) -> int:
    # Django's cursor would copy the iterator to look for named parameters.
    with connection.wrap_database_errors:
        return connection.connection.executemany(sql, rows).rowcount


def _copy(cursor: CursorWrapper, table: str, columns: str, rows: Iterable[Row]) -> int:
    with connection.wrap_database_errors, cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as to:
        for row in rows:
            to.write_row(row)
    return cursor.rowcount


@contextmanager
def _incoming(
    cursor: CursorWrapper, table: str, columns: str, rows: Iterable[Row]
) -> Iterator[None]:
    """Hold the rows in a temporary table, because COPY can only append."""
    cursor.execute(f"CREATE TEMPORARY TABLE incoming AS SELECT {columns} FROM {table} WITH NO DATA")
    _copy(cursor, "incoming", columns, rows)
    yield
    cursor.execute("DROP TABLE incoming")
