from django.conf import settings
from django.core.files.storage import storages
from django.db import models
from django.urls import reverse
from django.utils import timezone

from core.jobs import FileJob

# Rows of a file that one transaction writes.
WRITE_STEP = 10_000


class Purchase(models.Model):
    """A dated order line. Its like, if it counts as one, is in the shopper's feedback."""

    # The unique constraint below is already an index on the shopper.
    shopper = models.ForeignKey(
        "recommender.Shopper", models.CASCADE, related_name="purchases", db_index=False
    )
    # Nothing looks purchases up by garment, and an index would slow a large import.
    garment = models.ForeignKey(
        "catalog.Garment", models.CASCADE, related_name="purchases", db_index=False
    )
    at = models.DateTimeField()
    refunded = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shopper", "garment", "at"], name="purchase_kept_once")
        ]

    def __str__(self) -> str:
        return f"{self.shopper} bought {self.garment}"


class CustomerUpload(FileJob):
    """A file of customers or orders, on its way from upload through review to import."""

    class Kind(models.TextChoices):
        CUSTOMERS = "customers"
        ORDERS = "orders"

    class State(models.TextChoices):
        READING = "reading"
        REVIEW = "review", "Ready to check"
        IMPORTING = "importing"
        DONE = "done", "Imported"
        FAILED = "failed"
        DISCARDED = "discarded"

    WORKING = (State.READING, State.IMPORTING)
    ENDED = (State.DONE, State.FAILED, State.DISCARDED)

    kind = models.CharField(max_length=9, choices=Kind)
    state = models.CharField(max_length=9, choices=State, default=State.READING)
    name = models.TextField()
    stored_as = models.TextField(blank=True, help_text="Blank once the file is deleted.")
    headers = models.JSONField(default=list)
    mapping = models.JSONField(default=dict)  # field -> column, or "" for none
    samples = models.JSONField(default=dict)  # field -> a few values; wiped with the file
    vouched = models.BooleanField(default=False, help_text="Staff said that everyone consents.")
    counts = models.JSONField(default=list)  # [label, number] pairs
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("staff_customer_upload", args=[self.pk])

    @property
    def is_working(self) -> bool:
        return self.state in self.WORKING

    def finish(self, state: str, error: str = "") -> None:
        """The state changes first: a crash then leaves only a file, which the sweep deletes."""
        self.release(state=state, error=error, samples={})
        self.delete_file()

    def delete_file(self) -> None:
        storages["uploads"].delete(self.stored_as)
        CustomerUpload.objects.filter(pk=self.pk).update(stored_as="")


class SkippedRow(models.Model):
    upload = models.ForeignKey(CustomerUpload, models.CASCADE, related_name="skipped_rows")
    row = models.PositiveIntegerField()
    message = models.TextField()

    def __str__(self) -> str:
        return f"Row {self.row}: {self.message}"


class Consent(models.TextChoices):
    GIVEN = "given", "Subscribed"
    NOT_GIVEN = "not_given", "Not subscribed"
    UNSUBSCRIBED = "unsubscribed", "Unsubscribed"
    BOUNCED = "bounced", "Address bounced"
    COMPLAINED = "complained", "Reported as spam"


class ConsentOrigin(models.TextChoices):
    SIGNUP = "signup", "Signup"
    SETTINGS = "settings", "Settings page"
    MAIL = "mail", "Link in an email"
    IMPORT = "import", "Imported"
    PROVIDER = "provider", "Mail provider"
    STAFF = "staff", "Staff"


class Frequency(models.TextChoices):
    ALL = "all", "New arrivals and weekly picks"
    WEEKLY = "weekly", "Weekly picks only"


class Subscription(models.Model):
    """A user's latest word on mail. A user without one is not subscribed."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="subscription"
    )
    consent = models.CharField(max_length=12, choices=Consent, default=Consent.NOT_GIVEN)
    decided_at = models.DateTimeField(default=timezone.now)
    origin = models.CharField(max_length=8, choices=ConsentOrigin)
    evidence = models.TextField(blank=True, help_text="For imported consent, its file and column.")
    frequency = models.CharField(max_length=6, choices=Frequency, default=Frequency.ALL)
    paused_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        db_table = "mail_subscription"

    def __str__(self) -> str:
        return f"{self.user}: {self.get_consent_display().lower()}"

    @property
    def is_subscribed(self) -> bool:
        return self.consent == Consent.GIVEN

    @property
    def is_paused(self) -> bool:
        return self.paused_until is not None and self.paused_until > timezone.now()


class Suppression(models.Model):
    """An address that no import may subscribe. It outlives the account, as a keyed hash."""

    class Reason(models.TextChoices):
        UNSUBSCRIBED = "unsubscribed", "Unsubscribed"
        BOUNCED = "bounced", "Address bounced"
        COMPLAINED = "complained", "Reported as spam"
        DELETED = "deleted", "Deleted their account"

    digest = models.CharField(max_length=64, primary_key=True)
    reason = models.CharField(max_length=12, choices=Reason)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "mail_suppression"

    def __str__(self) -> str:
        return f"{self.digest[:12]}: {self.get_reason_display().lower()}"
