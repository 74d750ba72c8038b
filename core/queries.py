"""Ways to ask the database that stay fast on large tables."""

import re
from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import BooleanField, Q, QuerySet, Subquery, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce

from core.bulk import in_chunks


def ids_by(rows: QuerySet[Any], field: str, keys: Iterable[str]) -> dict[str, int]:
    """The id of the row with each key, for any number of keys. Unknown keys are left out."""
    found: dict[str, int] = {}
    for chunk in in_chunks(list(set(keys))):
        found.update(rows.filter(**{f"{field}__in": chunk}).values_list(field, "pk"))
    return found


def has_row(rows: QuerySet[Any]) -> Q:
    """Like Exists, but always one index look-up for each outer row.

    PostgreSQL turns an EXISTS into a join. Its statistics know nothing of today's deliveries, so
    it may choose one that reads them all again for every shopper.
    """
    return Q(Coalesce(Subquery(rows.values(found=Value(True))[:1]), False))


def lists_value(field: str, value: str) -> Q:
    """A filter for a text column that holds several values as "a|b". Case does not matter."""
    return Q(**{f"{field}__iregex": rf"(^|\|)\s*{re.escape(value)}\s*(\||$)"})


def precompiled_filter(rows: QuerySet[Any]) -> RawSQL:
    """The conditions of `rows` as ready SQL, for filtering the same table by them many times.

    Django takes longer to write subqueries than the database does to run them. It has no public
    way to keep the result, so this is the one place that uses its compiler.
    """
    sql, params = rows.query.get_compiler(connection=connection).compile(rows.query.where)
    return RawSQL(sql, params, BooleanField())
