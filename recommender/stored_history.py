"""Read shoppers' feedback into arrays, in two queries however many shoppers there are."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Case, FloatField, Func, Q, When
from django.utils import timezone
from scipy import sparse

from catalog.language import Lexicon
from catalog.snapshot import Snapshot
from core.arrays import Indices
from recommender.models import Departments, Feedback, Origin, PhotoLike, Shopper, Verdict
from recommender.retired_likes import with_retired
from recommender.taste.cohorts import cohort_of
from recommender.taste.history import History, Profiles, RetiredLikes

# In the order of `Assortment.in_department`.
DEPARTMENTS = [Departments.WOMENSWEAR.value, Departments.MENSWEAR.value, Departments.BOTH.value]

# Everywhere else, what a shopper sees depends on how well it scored.
_UNRANKED = (Origin.SHEET, Origin.RATE, Origin.IMPORT, Origin.PURCHASE)
_PROMPTED = Q(verdict=Verdict.LIKED) & ~Q(origin__in=_UNRANKED)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FEEDBACK = np.dtype(
    [
        ("shopper", np.int64),
        ("garment", np.int64),
        ("verdict", np.int8),
        ("day", np.float64),
        ("bought_on", np.float64),
        ("size", object),
        ("prompted", bool),
    ]
)


class Days(Func):
    """A time as days since 1970. Building a datetime for each row would take most of a mailing."""

    template = "(DATE_PART('epoch', %(expressions)s) / 86400)"
    output_field = FloatField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "(JULIANDAY(%(expressions)s) - 2440587.5)"
        return self.as_sql(compiler, connection, template=template, **context)


def day_of(moment: datetime) -> float:
    return (moment - _EPOCH) / timedelta(days=1)


def date_of(day: int) -> date:
    return _EPOCH.date() + timedelta(days=day)


def load_history(
    shoppers: Sequence[Shopper],
    snapshot: Snapshot,
    lexicon: Lexicon,
    *,
    also_prompted: Q | None = None,
) -> History:
    """The shoppers, who must be distinct, keep their order and the departments that they stated."""
    ids = np.array([shopper.pk for shopper in shoppers], np.int64)
    feedback = _read_feedback(ids.tolist(), _PROMPTED | (also_prompted or Q()))
    by_id = np.argsort(ids)
    positions = by_id[np.searchsorted(ids[by_id], feedback["shopper"])]
    return _as_history(_profiles(shoppers, snapshot, lexicon), positions, feedback, snapshot)


def unsaved_history(
    shopper: Shopper, verdicts: Mapping[int, int], snapshot: Snapshot, lexicon: Lexicon
) -> History:
    """Of one shopper whose verdicts, by garment id, were given just now and are not stored."""
    today = day_of(timezone.now())
    rows = [(0, pk, verdict, today, np.nan, "", False) for pk, verdict in verdicts.items()]
    feedback = np.array(rows, _FEEDBACK)
    profiles = _profiles([shopper], snapshot, lexicon)
    return _as_history(profiles, feedback["shopper"], feedback, snapshot)


def _as_history(
    profiles: Profiles, positions: Indices, feedback: np.ndarray, snapshot: Snapshot
) -> History:
    garments = snapshot.rows_of(feedback["garment"])
    order = np.argsort(positions, kind="stable")
    order = order[garments[order] >= 0]
    return History(
        with_retired(profiles, positions, feedback, garments, snapshot),
        positions[order],
        garments[order],
        *(feedback[name][order] for name in ("verdict", "day", "bought_on", "size", "prompted")),
    )


def _read_feedback(shopper_ids: list[int], prompted: Q) -> np.ndarray:
    if not shopper_ids:
        return np.empty(0, _FEEDBACK)
    feedback = Feedback.objects.filter(shopper__in=shopper_ids).values_list(
        "shopper",
        "garment",
        "verdict",
        Days("at"),
        Days("bought_at"),
        "bought_size",
        Case(When(prompted, then=1), default=0),
    )
    with connection.cursor() as cursor:
        cursor.execute(*feedback.query.sql_with_params())
        # A few rows at a time: thousands of live tuples would keep the garbage collector busy.
        return np.fromiter(chain.from_iterable(iter(lambda: cursor.fetchmany(200), [])), _FEEDBACK)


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
        np.array([DEPARTMENTS.index(shopper.stated_departments) for shopper in shoppers], int),
        np.array([bool(shopper.departments) for shopper in shoppers], bool),
        photo_values.tocsr(),
        photo_counts,
        RetiredLikes.none(*shape),
    )
