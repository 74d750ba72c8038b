from datetime import date
from decimal import Decimal
from typing import Self

from django.conf import settings
from django.core.files.storage import storages
from django.db import models
from django.urls import reverse
from django.utils import timezone

from core.jobs import FileJob

# Rows of a file that one transaction writes.
WRITE_STEP = 10_000


class Customer(models.Model):
    """What the shop's own records say of a user."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="customer"
    )
    first_name = models.TextField(blank=True)
    tags = models.TextField(blank=True)  # "a|b"
    store_id = models.TextField("the store’s id", blank=True, db_index=True)

    def __str__(self) -> str:
        return str(self.user)


class OrderLineQuerySet(models.QuerySet["OrderLine"]):
    def kept(self) -> Self:
        """Lines of which at least one piece was not refunded."""
        return self.filter(refunded_quantity__lt=models.F("quantity"))

    def pieces_kept(self) -> int:
        kept = models.F("quantity") - models.F("refunded_quantity")
        return self.aggregate(total=models.Sum(kept, default=0))["total"]

    def revenue(self) -> Decimal:
        """What was paid, less refunds. Lines whose amount is not known add nothing."""
        return self.aggregate(total=REVENUE)["total"]


# For grouping, as in `lines.values("shopper").annotate(spent=REVENUE)`.
REVENUE = models.Sum(models.F("amount") - models.F("refunded_amount"), default=0)


class OrderLine(models.Model):
    """One size of a garment in one order. Its like is in the shopper's feedback."""

    # The unique constraint below is already an index on the shopper.
    shopper = models.ForeignKey(
        "recommender.Shopper", models.CASCADE, related_name="order_lines", db_index=False
    )
    # Nothing looks lines up by these two, and indexes would slow a large import.
    garment = models.ForeignKey(
        "catalog.Garment", models.CASCADE, related_name="order_lines", db_index=False
    )
    variant = models.ForeignKey(
        "catalog.Variant", models.SET_NULL, null=True, blank=True, related_name="+", db_index=False
    )
    order_number = models.TextField(blank=True)
    size = models.TextField(blank=True)
    quantity = models.PositiveIntegerField(default=1)
    # What was paid for the whole line, after discounts.
    amount = models.DecimalField(max_digits=14, decimal_places=3, null=True, blank=True)
    refunded_quantity = models.PositiveIntegerField(default=0)
    refunded_amount = models.DecimalField(max_digits=14, decimal_places=3, default=0)
    # The order's refund did not show which lines it was for, and could have been for this one.
    refund_is_guessed = models.BooleanField(default=False)
    at = models.DateTimeField(null=True, blank=True)
    has_time = models.BooleanField(default=True)  # False if only the day is known.

    objects = OrderLineQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["shopper", "garment", "order_number", "size", "at"],
                name="order_line_kept_once",
            )
        ]
        indexes = [models.Index(fields=["order_number"], name="order_line_by_number")]

    def __str__(self) -> str:
        return f"{self.shopper} bought {self.garment}"


class Return(models.Model):
    """A return that came as a line of its own. It is already counted in an order line's refund.

    It is kept so that a repeat is told from a second return, and so that it can await its sale.
    """

    shopper = models.ForeignKey("recommender.Shopper", models.CASCADE, related_name="returns")
    garment = models.ForeignKey("catalog.Garment", models.CASCADE, related_name="+")
    order_number = models.TextField(blank=True)
    size = models.TextField(blank=True)
    quantity = models.IntegerField()  # negative
    at = models.DateTimeField(null=True, blank=True)
    has_time = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"{self.shopper} returned {self.garment}"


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

    class Doubt(models.TextChoices):
        KIND = "kind", "It seems to be of the other kind"
        DATES = "dates", "Day or month first"

    WORKING = (State.READING, State.IMPORTING)
    ENDED = (State.DONE, State.FAILED, State.DISCARDED)

    kind = models.CharField(max_length=9, choices=Kind)
    state = models.CharField(max_length=9, choices=State, default=State.READING)
    name = models.TextField()
    stored_as = models.TextField(blank=True, help_text="Blank once the file is deleted.")
    headers = models.JSONField(default=list)
    mapping = models.JSONField(default=dict)  # field -> the column that is read
    chosen = models.JSONField(default=dict)  # field -> the column that staff chose, or "" for none
    samples = models.JSONField(default=dict)  # column -> a few values; wiped with the file
    questions = models.JSONField(default=list)  # about unread columns
    doubt = models.CharField(max_length=5, choices=Doubt, blank=True)  # `error` tells of it
    day_first = models.BooleanField(null=True, blank=True)  # as staff said
    vouched = models.BooleanField(default=False, help_text="Staff said that everyone consents.")
    picks_from = models.DateField(null=True, blank=True)  # for those whom it newly subscribes
    counts = models.JSONField(default=list)  # [label, number] pairs that add up to the rows
    notes = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("staff_customer_upload", args=[self.pk])

    @property
    def is_working(self) -> bool:
        return self.state in self.WORKING

    @property
    def can_be_imported(self) -> bool:
        return not (self.error or self.questions)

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
    NEVER_GIVEN = "never_given", "Never subscribed"  # Not a yes, but no refusal either.
    NOT_GIVEN = "not_given", "Not subscribed"
    UNSUBSCRIBED = "unsubscribed", "Unsubscribed"
    BOUNCED = "bounced", "Address bounced"
    COMPLAINED = "complained", "Reported as spam"


class ConsentOrigin(models.TextChoices):
    SIGNUP = "signup", "Signup"
    SETTINGS = "settings", "Settings page"
    MAIL = "mail", "Link in an email"
    IMPORT = "import", "Imported"
    STORE = "store", "The store"
    PROVIDER = "provider", "Mail provider"
    STAFF = "staff", "Staff"
    EARLIER = "earlier", "An earlier opt-out of this address"


SHOPPERS_OWN = (ConsentOrigin.SIGNUP, ConsentOrigin.SETTINGS, ConsentOrigin.MAIL)


class ConsentEventQuerySet(models.QuerySet["ConsentEvent"]):
    def made_here(self) -> Self:
        """Those that the shop's other systems have not heard of."""
        return self.filter(origin__in=(*SHOPPERS_OWN, ConsentOrigin.PROVIDER, ConsentOrigin.STAFF))


class ConsentEvent(models.Model):
    """A yes or a no to mail. Events are added, never changed; see `consent_rules`."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="consent_events"
    )
    consent = models.CharField(max_length=12, choices=Consent)
    at = models.DateTimeField(null=True, blank=True)  # Null if it came without a date.
    recorded_at = models.DateTimeField(default=timezone.now)
    origin = models.CharField(max_length=8, choices=ConsentOrigin)
    # The list that keeps saying it, such as a column of an export, whatever the file is called.
    source = models.TextField(blank=True)
    evidence = models.TextField(blank=True)

    objects = ConsentEventQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.user}: {self.get_consent_display().lower()}"


class Frequency(models.TextChoices):
    ALL = "all", "Weekly picks, new arrivals, offers and alerts"
    WEEKLY = "weekly", "Weekly picks only"


class SubscriptionQuerySet(models.QuerySet["Subscription"]):
    def subscribed(self) -> Self:
        return self.filter(consent=Consent.GIVEN)


class Subscription(models.Model):
    """What follows from a user's consent events. A user without one is not subscribed."""

    NO_DAY_SET = date.max  # As `picks_from`: not until they sign in or staff start them.

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="subscription"
    )
    consent = models.CharField(max_length=12, choices=Consent, default=Consent.NOT_GIVEN)
    decided_at = models.DateTimeField(default=timezone.now)
    is_dated = models.BooleanField(default=True)  # If not, `decided_at` is when we heard of it.
    origin = models.CharField(max_length=8, choices=ConsentOrigin)
    evidence = models.TextField(blank=True, help_text="For imported consent, its file and column.")
    frequency = models.CharField(max_length=6, choices=Frequency, default=Frequency.ALL)
    paused_until = models.DateTimeField(null=True, blank=True)
    picks_from = models.DateField(
        null=True, blank=True, help_text="An imported customer is mailed no picks before this day."
    )

    objects = SubscriptionQuerySet.as_manager()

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
    """An address's latest no, as a keyed hash. It needs no account, and outlives one."""

    class Reason(models.TextChoices):
        NOT_GIVEN = "not_given", "Said no"
        UNSUBSCRIBED = "unsubscribed", "Unsubscribed"
        BOUNCED = "bounced", "Address bounced"
        COMPLAINED = "complained", "Reported as spam"
        DELETED = "deleted", "Deleted their account"
        REPLACED = "replaced", "Changed their address"

    digest = models.CharField(max_length=64, primary_key=True)
    reason = models.CharField(max_length=12, choices=Reason)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "mail_suppression"

    def __str__(self) -> str:
        return f"{self.digest[:12]}: {self.get_reason_display().lower()}"
