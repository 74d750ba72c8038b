"""Every message that is owed or was sent, and the garments in it."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from stylist.mail.models.mailings import Mailing


class State(models.TextChoices):
    PENDING = "pending", "Waiting"
    SENDING = "sending", "Sending"
    SENT = "sent", "Sent"
    FAILED = "failed", "Failed"
    SKIPPED = "skipped", "Skipped"
    UNKNOWN = "unknown", "Unknown"


OWED = (State.PENDING, State.SENDING)
HANDED_OVER = (State.SENDING, State.SENT, State.UNKNOWN)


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
