"""Starting and stopping a test."""

from datetime import timedelta

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from core.bulk import insert_rows
from core.versions import lock
from stylist.holdout.forecast import forecasts
from stylist.holdout.groups import subscriber_ids
from stylist.holdout.models import Holdout, Member


def start_holdout(*, percent: int, weeks: int, seed: int | None = None) -> Holdout:
    """Draw the held-out share from today's subscribers. Raises ValidationError."""
    forecast = forecasts([weeks], [percent]).get((weeks, percent))
    with transaction.atomic():
        lock("holdout")
        if Holdout.objects.running().exists():
            raise ValidationError("A test is running already.")
        user_ids = subscriber_ids()
        count = len(user_ids) * percent // 100
        if not count:
            raise ValidationError(f"There are too few subscribers to hold out {percent}% of them.")
        now = timezone.now()
        holdout = Holdout.objects.create(
            percent=percent,
            started_at=now,
            ends_at=now + timedelta(weeks=weeks),
            smallest_effect=forecast.effect if forecast else None,
        )
        drawn = np.random.default_rng(seed).permutation(len(user_ids)) < count
        places = zip(user_ids.tolist(), drawn.tolist(), strict=True)
        rows = ((holdout.pk, *place) for place in places)
        insert_rows(Member, ("holdout", "user", "is_held_out"), rows)
    return holdout


def stop_holdout(*, holdout: Holdout) -> None:
    # The forecast was for a test of the full length, so it no longer holds.
    running = Holdout.objects.running().filter(pk=holdout.pk)
    running.update(ends_at=timezone.now(), smallest_effect=None)
