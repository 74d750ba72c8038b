"""Who is held out."""

from django.db.models import OuterRef, Q, QuerySet

from core.queries import has_row
from stylist.holdout.models import Holdout, Member


def held_out() -> QuerySet[Member]:
    return Member.objects.filter(holdout__in=Holdout.objects.running(), is_held_out=True)


def is_held_out() -> Q:
    """A filter for users."""
    return has_row(held_out().filter(user=OuterRef("pk")))
