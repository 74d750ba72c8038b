"""What shoppers did with a mail, which goes with its delivery, and each mailing's totals."""

from django.db import models
from django.utils import timezone

from stylist.mail.models import Delivery, Mailing


class Click(models.Model):
    """One opening of a mail's link. Nothing about the device or the network is kept."""

    delivery = models.ForeignKey(Delivery, models.CASCADE, related_name="clicks")
    # Null for a link to one of our own pages.
    garment = models.ForeignKey(
        "catalog.Garment", models.CASCADE, null=True, related_name="+", db_index=False
    )
    at = models.DateTimeField(default=timezone.now)
    by_scanner = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"A click in {self.delivery}"


class Unsubscribe(models.Model):
    """A subscriber left by this mail's link."""

    delivery = models.OneToOneField(
        Delivery, models.CASCADE, primary_key=True, related_name="unsubscribe"
    )

    def __str__(self) -> str:
        return f"An unsubscribe from {self.delivery}"


class MailingTotals(models.Model):
    """A mailing's figures as last counted. They name nobody, and outlive its deliveries."""

    mailing = models.OneToOneField(Mailing, models.CASCADE, primary_key=True, related_name="totals")
    counted_at = models.DateTimeField(null=True)
    # Set by an upgrade, after which orders are imported again, with their amounts.
    recounted_until = models.DateTimeField(null=True)
    sent = models.PositiveIntegerField(default=0)
    untracked = models.PositiveIntegerField(
        default=0, help_text="Sent by a release that counted no clicks or unsubscribes."
    )
    clicked = models.PositiveIntegerField(
        default=0, help_text="Recipients, however often each did."
    )
    scanned = models.PositiveIntegerField(default=0, help_text="Mails that only a scanner opened.")
    unsubscribed = models.PositiveIntegerField(default=0)
    orders = models.PositiveIntegerField(default=0, help_text="Those that held a mailed garment.")
    revenue = models.DecimalField(max_digits=16, decimal_places=3, default=0)
    unpriced_lines = models.PositiveIntegerField(default=0, help_text="Missing from the revenue.")
    other_revenue = models.DecimalField(
        max_digits=16, decimal_places=3, default=0, help_text="Other garments, after a click."
    )

    class Meta:
        verbose_name_plural = "mailing totals"

    def __str__(self) -> str:
        return f"Totals of {self.mailing}"

    @property
    def tracked(self) -> int:
        return max(self.sent - self.untracked, 0)
