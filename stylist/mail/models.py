"""Mailings, and the ledger of what was mailed to whom."""

from datetime import datetime, timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from core.jobs import Job
from stylist.shop.models import SingleRow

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
        """Set those running that are drafts or scheduled."""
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


class State(models.TextChoices):
    PENDING = "pending", "Waiting"
    SENDING = "sending", "Sending"
    SENT = "sent", "Sent"
    FAILED = "failed", "Failed"
    SKIPPED = "skipped", "Skipped"
    UNKNOWN = "unknown", "Unknown"


OWED = (State.PENDING, State.SENDING)
HANDED_OVER = (State.SENDING, State.SENT, State.UNKNOWN)


def lease_end() -> datetime:
    return timezone.now() + Mailing.LEASE


class Outgoing(models.Model):
    """One message on its way to one address."""

    state = models.CharField(max_length=7, choices=State, default=State.PENDING)
    # While pending, the earliest time to try. While sending, the end of the sender's lease.
    due_at = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True, blank=True)
    note = models.TextField(blank=True, help_text="The server's answer, or why it was skipped.")

    class Meta:
        abstract = True


class Delivery(Outgoing):
    """One mailing to one shopper."""

    # The unique constraints below already index both foreign keys.
    mailing = models.ForeignKey(Mailing, models.CASCADE, related_name="deliveries", db_index=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="deliveries", db_index=False
    )
    # The shop's date on which an arrivals mail left, or may have.
    arrivals_day = models.DateField(null=True, blank=True)
    retried_at = models.DateTimeField(null=True, blank=True, help_text="When staff retried it.")

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [
            models.UniqueConstraint(fields=["user", "mailing"], name="one_delivery_a_mailing"),
            models.UniqueConstraint(
                fields=["user", "arrivals_day"],
                condition=Q(arrivals_day__isnull=False),
                name="one_arrivals_mail_a_day",
            ),
        ]
        indexes = [models.Index(fields=["mailing", "state", "id"], name="deliveries_by_state")]

    def __str__(self) -> str:
        return f"{self.mailing} to {self.user}"


class RecentFailure(models.Model):
    """A refusal or an unknown that no accepted message has followed yet. See `delivery.brake`."""

    class Kind(models.TextChoices):
        REFUSED = "refused"
        BAD_ADDRESS = "bad_address"
        UNKNOWN = "unknown"

    mailing = models.ForeignKey(Mailing, models.CASCADE, related_name="recent_failures")
    delivery = models.OneToOneField(Delivery, models.CASCADE, primary_key=True, related_name="+")
    kind = models.CharField(max_length=11, choices=Kind)
    started_at = models.DateTimeField()
    counts = models.BooleanField(help_text="Whether it adds to the length of the run.")

    def __str__(self) -> str:
        return f"{self.delivery}: {self.kind}"


class MailedGarment(models.Model):
    """A garment in a delivery: reserved at planning, and given back if it is never sent."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="garments")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="mailed_garments", db_index=False
    )
    garment = models.ForeignKey("catalog.Garment", models.CASCADE, related_name="mailed")
    rank = models.PositiveSmallIntegerField(help_text="0 is the top pick.")
    reason = models.TextField(blank=True)
    in_look = models.BooleanField(default=False, help_text="Shown under “Complete the look”.")
    # 0 in all the mailings that never repeat a garment. In any other, that mailing's id.
    series = models.BigIntegerField(default=0)
    # What an alert said, so that no later one says it again.
    reduced_to = models.DecimalField(max_digits=12, decimal_places=2, null=True, blank=True)
    is_back = models.BooleanField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user", "garment", "series"], name="garment_mailed_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.garment} to {self.user}"


class StockShare(models.Model):
    """A mailing's prices, and the places in the stock that it has taken. See `stock_shares`."""

    mailing = models.OneToOneField(Mailing, models.CASCADE, primary_key=True, related_name="+")
    pools = models.BinaryField()

    def __str__(self) -> str:
        return f"Share of {self.mailing}"


class PrunedGarments(models.Model):
    """What a shopper's pruned deliveries held, so that it is still not mailed again."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="pruned_garments"
    )
    garment_ids = models.TextField()  # "12 345": a fifteenth of the space of a row for each.

    class Meta:
        verbose_name_plural = "garments in pruned mail"

    def __str__(self) -> str:
        return f"Earlier garments to {self.user}"

    @property
    def count(self) -> int:
        return len(self.garment_ids.split())


class AccountMail(Outgoing):
    """A code, a password reset, a note to staff or a test. It never waits behind a mailing."""

    to = models.EmailField()
    # So that the row, and the address in it, is deleted with the account.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="account_mails"
    )
    # The words may hold a code, so they are wiped once the message has left.
    subject = models.TextField(blank=True)
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    unsubscribe_url = models.TextField(blank=True, help_text="A test has a mailing’s headers.")
    is_test = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "account mail"
        indexes = [models.Index(fields=["state", "due_at"], name="account_mail_due")]

    def __str__(self) -> str:
        return f"Account mail to {self.to}"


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
