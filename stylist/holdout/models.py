from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone


class HoldoutQuerySet(models.QuerySet["Holdout"]):
    def running(self) -> Self:
        return self.filter(ends_at__gt=timezone.now())


class Holdout(models.Model):
    """One test. Stopping it early brings its end forward."""

    percent = models.PositiveSmallIntegerField(help_text="The share that is held out.")
    started_at = models.DateTimeField(default=timezone.now)
    ends_at = models.DateTimeField()
    smallest_effect = models.FloatField(
        null=True, blank=True, help_text="For each customer, as foreseen at the start."
    )

    objects = HoldoutQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Hold-out test {self.pk}"

    @property
    def is_running(self) -> bool:
        return self.ends_at > timezone.now()


class Member(models.Model):
    """Someone who was a subscriber when a test began. They stay in their group if they leave."""

    holdout = models.ForeignKey(Holdout, models.CASCADE, related_name="members")
    # The unique constraint below is already an index on the user.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="holdout_places", db_index=False
    )
    is_held_out = models.BooleanField()

    class Meta:
        verbose_name = "place in a hold-out test"
        verbose_name_plural = "places in hold-out tests"
        constraints = [models.UniqueConstraint(fields=["user", "holdout"], name="one_place_a_test")]

    def __str__(self) -> str:
        return f"{self.user} in {self.holdout}"
