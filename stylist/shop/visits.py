"""When a shopper was last here. Pages opened close together are one visit."""

from datetime import datetime, timedelta

from django.utils import timezone

from stylist.shop.models import Visit

ENDS_AFTER = timedelta(minutes=30)


def previous_visit(user_id: int) -> datetime | None:
    """The end of the visit before the present one, so that a reload shows the same changes."""
    if (visit := Visit.objects.filter(user=user_id).first()) is None:
        return None
    return visit.previous_at if visit.seen_at > timezone.now() - ENDS_AFTER else visit.seen_at


def note_visit(*, user_id: int) -> None:
    times = {"seen_at": timezone.now(), "previous_at": previous_visit(user_id)}
    Visit.objects.update_or_create(user_id=user_id, defaults=times)
