"""A mailing, and its share of the stock."""

from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from core.jobs import Job
from stylist.mail.models.outbox import Outbox

COUNTED_AS_SENT = "It may have gone out before the shop was restored, so it counts as sent."


class MailingQuerySet(models.QuerySet["Mailing"]):
    def unstarted(self) -> Self:
        return self.filter(status__in=Mailing.UNSTARTED)

    def started(self) -> Self:
        return self.exclude(status__in=Mailing.UNSTARTED)

    def unfinished(self) -> Self:
        return self.started().filter(finished_at=None)

    def past_keeping(self) -> Self:
        """Those whose deliveries are pruned, or soon will be."""
        cutoff = timezone.now() - Mailing.KEPT_FOR
        return self.filter(finished_at__lt=cutoff).exclude(kind__in=Mailing.NEVER_PRUNED)

    def start(self, **fields: object) -> None:
        """Start those that are drafts or scheduled. The others stay as they are."""
        self.unstarted().update(status=Mailing.Status.RUNNING, created_at=timezone.now(), **fields)


class Mailing(Job):
    """One send of one kind. Its lease covers planning; sending is claimed delivery by delivery."""

    LEASE = timedelta(seconds=settings.MAIL_LEASE_SECONDS)

    class Kind(models.TextChoices):
        ARRIVALS = "arrivals", "New arrivals"
        WEEKLY = "weekly", "Weekly picks"
        ALERTS = "alerts", "Alerts"
        CAMPAIGN = "campaign", "Campaign"
        EDIT = "edit", "Personal edit"
        INVITATION = "invitation", "Invitation"
        REMINDER = "reminder", "Reminder"

    class Status(models.TextChoices):
        DRAFT = "draft", "Draft"
        SCHEDULED = "scheduled", "Scheduled"
        RUNNING = "running", "Sending"
        PAUSED = "paused", "Paused"
        CANCELLED = "cancelled", "Cancelled"
        FINISHED = "finished", "Finished"

    class Grouping(models.TextChoices):
        SALE = "sale"
        COLLECTION = "collection"
        TAG = "tag"
        LABEL = "label"

    INVITING = (Kind.INVITATION, Kind.REMINDER)
    UNSTARTED = (Status.DRAFT, Status.SCHEDULED)
    # Longer than any rule or report looks back, except the rule against repeating a garment.
    KEPT_FOR = timedelta(days=150)
    # Only its delivery keeps a customer from a second invitation, and edits are few.
    NEVER_PRUNED = (*INVITING, Kind.EDIT)

    kind = models.CharField(max_length=10, choices=Kind)
    batch = models.OneToOneField(
        "catalog.Batch", models.PROTECT, null=True, blank=True, related_name="mailing"
    )
    week = models.CharField(max_length=8, blank=True, help_text="An ISO week, such as 2030-W07.")
    status = models.CharField(max_length=9, choices=Status, default=Status.RUNNING)
    problem = models.TextField(blank=True, help_text="Why it stopped, if staff did not stop it.")
    # Planning walks the users in order of id. Null once it has reached the end.
    planned_up_to = models.BigIntegerField(null=True, default=0)
    # Deliveries by state, stored at the end so that the list of mailings counts nothing.
    final_tally = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField("started at", default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    is_pruned = models.BooleanField(default=False)

    # Staff's own words. Where they are blank, the kind's are used.
    subject = models.CharField(max_length=150, blank=True)
    introduction = models.CharField(max_length=1500, blank=True)
    banner = models.CharField(max_length=64, blank=True)  # The digest of a stored photo.
    send_at = models.DateTimeField(null=True, blank=True)

    # A day's alerts tell of changes up to a moment.
    day = models.DateField(null=True, blank=True, unique=True)
    news_until = models.DateTimeField(null=True, blank=True)
    # A campaign's garments, and its customers if it is not for everyone.
    grouping = models.CharField(max_length=10, choices=Grouping, blank=True)
    group_name = models.TextField(blank=True)
    customer_tag = models.TextField(blank=True)
    # An edit's note is about its customer, so it is deleted with them.
    customer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="edits"
    )
    sent_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    objects = MailingQuerySet.as_manager()

    class Meta:
        constraints = [
            # The next weekly mail's draft has no week yet, so there is only one of those too.
            models.UniqueConstraint(
                fields=["kind", "week"],
                condition=Q(kind__in=["weekly", "invitation", "reminder"]),
                name="one_mailing_an_occasion",
            )
        ]

    def __str__(self) -> str:
        if self.kind == self.Kind.ARRIVALS:
            return f"{self.get_kind_display()}, upload {self.batch_id}"
        if self.kind == self.Kind.EDIT:
            return f"{self.get_kind_display()} {self.pk}"
        if self.kind == self.Kind.CAMPAIGN:
            return f"{self.get_kind_display()}: {self.subject}"
        return f"{self.get_kind_display()} {self.day or self.week}".strip()

    @property
    def shown_status(self) -> str:
        is_held = self.status == self.Status.RUNNING and Outbox.current().held
        return "On hold" if is_held else self.get_status_display()

    @property
    def garments_in_words(self) -> str:
        """What a campaign chooses from."""
        return f"The {self.grouping} {self.group_name}".strip()

    @property
    def has_started(self) -> bool:
        return self.status not in self.UNSTARTED

    @property
    def is_past_keeping(self) -> bool:
        return Mailing.objects.past_keeping().filter(pk=self.pk).exists()

    @property
    def is_open(self) -> bool:
        return self.status in (self.Status.RUNNING, self.Status.PAUSED)


def lease_end() -> datetime:
    return timezone.now() + Mailing.LEASE


class StockShare(models.Model):
    """A mailing's prices, and the places in the stock that it has taken. See `stock_shares`."""

    mailing = models.OneToOneField(Mailing, models.CASCADE, primary_key=True, related_name="+")
    pools = models.BinaryField()

    def __str__(self) -> str:
        return f"Share of {self.mailing}"
