"""Read shoppers' feedback into arrays, in two queries however many shoppers there are."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Case, FloatField, Func, When
from django.utils import timezone
from scipy import sparse

from catalog.language import Lexicon
from catalog.snapshot import Snapshot
from recommender.models import Departments, Feedback, Origin, PhotoLike, Shopper
from recommender.taste.cohorts import cohort_of
from recommender.taste.history import History, Profiles

DEPARTMENTS = {departments: index for index, departments in enumerate(Departments.values)}


class Days(Func):
    """A time as a number of days. Building a datetime for each row would take most of a mailing."""

    template = "(DATE_PART('epoch', %(expressions)s) / 86400)"
    output_field = FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="JULIANDAY(%(expressions)s)", **context)


def load_history(shoppers: Sequence[Shopper], snapshot: Snapshot, lexicon: Lexicon) -> History:
    """The shoppers, who must be distinct, keep their order."""
    ids = np.array([shopper.pk for shopper in shoppers], np.int64)
    shopper_ids, garment_ids, verdicts, days, bought = _read_feedback(ids.tolist())
    by_id = np.argsort(ids)
    positions = by_id[np.searchsorted(ids[by_id], shopper_ids)]
    garments = snapshot.rows_of(garment_ids.astype(np.int64))
    order = np.argsort(positions, kind="stable")
    order = order[garments[order] >= 0]
    return History(
        _profiles(shoppers, snapshot, lexicon),
        positions[order],
        garments[order],
        verdicts[order].astype(np.int8),
        days[order],
        bought[order].astype(bool),
    )


def _read_feedback(shopper_ids: list[int]) -> np.ndarray:
    """Five rows of numbers, with a column for each verdict."""
    feedback = Feedback.objects.filter(shopper__in=shopper_ids).values_list(
        "shopper",
        "garment",
        "verdict",
        Days("at"),
        Case(When(origin=Origin.PURCHASE, then=1), default=0),
    )
    with connection.cursor() as cursor:
        cursor.execute(*feedback.query.sql_with_params())
        # A few rows at a time: thousands of live tuples would keep the garbage collector busy.
        rows = chain.from_iterable(iter(lambda: cursor.fetchmany(200), []))
        return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, 5).T


def _profiles(shoppers: Sequence[Shopper], snapshot: Snapshot, lexicon: Lexicon) -> Profiles:
    positions = {shopper.pk: position for position, shopper in enumerate(shoppers)}
    photo_counts = np.zeros(len(shoppers), int)
    shape = len(shoppers), len(snapshot.values)
    photo_values = sparse.lil_array(shape, dtype=np.float32)
    photos = PhotoLike.objects.filter(shopper__in=list(positions))
    for shopper_id, attributes in photos.values_list("shopper", "attributes"):
        photo_counts[positions[shopper_id]] += any(attributes.values())
        for attribute, names in attributes.items():
            for name in names:
                value = attribute, lexicon.canonical(attribute, name) or name
                if (column := snapshot.columns.get(value)) is not None:
                    photo_values[positions[shopper_id], column] += 1 / len(names)

    year = timezone.now().year
    return Profiles(
        np.array(
            [cohort_of(s.gender, s.birth_year and year - s.birth_year) for s in shoppers], int
        ),
        np.array([DEPARTMENTS[shopper.departments] for shopper in shoppers], int),
        photo_values.tocsr(),
        photo_counts,
    )
