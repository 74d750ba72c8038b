"""The two single rows that say when mail may go, and how fast."""

from django.db import models
from django.utils import timezone

from stylist.shop.models import SingleRow


class Outbox(SingleRow):
    """What all senders share. Its one row is made by the first sweep or mailing."""

    held = models.BooleanField(default=False, help_text="No mailing is sent until staff confirm.")
    # The last restore. Its time is cleared if staff say that nothing was sent since the backup.
    backed_up_at = models.DateTimeField(null=True)
    restored_at = models.DateTimeField(null=True)
    swept_at = models.DateTimeField(default=timezone.now)
    clock_went_back_at = models.DateTimeField(null=True)
    # When a mailing last advanced, or had good reason not to.
    moved_at = models.DateTimeField(default=timezone.now)
    server_problem = models.TextField(blank=True)
    next_send_at = models.DateTimeField(default=timezone.now)
    day = models.DateField(null=True)
    sent_that_day = models.PositiveIntegerField(default=0)
    # A new sender's limit for each day on which mail goes, starting with `day` if any went then.
    ramp = models.JSONField(default=list)
    alerts_checked_on = models.DateField(null=True)

    def __str__(self) -> str:
        return "Outbox"


class WeeklySchedule(SingleRow):
    """Whether and when the weekly mail next goes by itself. Its day and hour are the shop's."""

    is_on = models.BooleanField(default=True)
    due_at = models.DateTimeField(null=True)
    skipped_week = models.CharField(max_length=8, blank=True)

    def __str__(self) -> str:
        return "Weekly schedule"
