"""The connected store, how far it has been read, and what it is known to hold."""

from collections import Counter
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models import Feed
from core.jobs import ReportingJob
from stylist.stores.keys import Keys, decrypt, encrypt


class Store(ReportingJob):
    """The shop's one store. Nothing of it is taken in until staff have confirmed it."""

    LEASE = timedelta(minutes=1)
    LONGEST_WAIT = timedelta(minutes=15)  # between two syncs, while they fail

    class Platform(models.TextChoices):
        SHOPIFY = "shopify", "Shopify"
        WOOCOMMERCE = "woocommerce", "WooCommerce"

    platform = models.CharField(max_length=12, choices=Platform)
    address = models.TextField()  # Where its API is, such as https://name.myshopify.com
    encrypted_keys = models.TextField()
    is_confirmed = models.BooleanField(default=False)

    # What it said of itself when the keys were entered.
    name = models.TextField(blank=True)
    website = models.TextField(blank=True)
    currency = models.CharField(max_length=3, blank=True)
    counts = models.JSONField(default=dict)  # Part -> how many it has.
    examples = models.JSONField(default=list)  # A few products' names.
    lacks_old_orders = models.BooleanField(default=False)
    can_write_consent = models.BooleanField(default=False)

    # What staff chose.
    arrivals = models.CharField(
        "new garments", max_length=12, choices=Feed.Arrivals, default=Feed.Arrivals.REVIEW
    )
    writes_consent = models.BooleanField(default=False)
    picks_from = models.DateField(null=True, blank=True)  # For those whom it newly subscribes.

    due_at = models.DateTimeField(default=timezone.now)
    succeeded_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)
    told_at = models.DateTimeField(null=True, blank=True)  # When staff were last mailed an error.
    failures = models.PositiveIntegerField(default=0)  # in a row
    webhooks_checked_at = models.DateTimeField(null=True, blank=True)
    webhook_problem = models.TextField(blank=True)
    written_up_to = models.BigIntegerField(default=0)  # A consent event's id.

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_store")]

    def __str__(self) -> str:
        return self.name or self.address

    @classmethod
    def connected(cls) -> "Store | None":
        return cls.objects.filter(is_confirmed=True).first()

    def claim_if_due(self) -> bool:
        """A sync whose process died is taken up at once, and so is one due after a wrong clock."""
        now = timezone.now()
        is_waiting = models.Q(due_at__gt=now, due_at__lte=now + 2 * self.LONGEST_WAIT, lease=None)
        return Store.objects.filter(~is_waiting, is_confirmed=True).exists() and self.claim()

    @property
    def keys(self) -> Keys:
        """Raises KeysAreLost."""
        return decrypt(self.encrypted_keys)

    def keep_keys(self, keys: Keys) -> None:
        """Encrypt them with the present signing key, unless staff have entered others meanwhile."""
        row = Store.objects.filter(encrypted_keys=self.encrypted_keys)
        self.encrypted_keys = encrypt(keys)
        row.update(encrypted_keys=self.encrypted_keys)


class Part(models.TextChoices):
    PRODUCTS = "products"
    CUSTOMERS = "customers"
    ORDERS = "orders"


class Bookmark(models.Model):
    """How far one part of the store has been read."""

    MOST_CAUSES = 20

    store = models.ForeignKey(Store, models.CASCADE, related_name="bookmarks")
    part = models.CharField(max_length=9, choices=Part, primary_key=True)
    # By the store's clock: every change before this has been taken in.
    read_up_to = models.DateTimeField(null=True, blank=True)
    compared_at = models.DateTimeField(null=True, blank=True)  # When it was last read in full.

    # A reading that is under way goes on from `place`, which only the connector understands.
    started_at = models.DateTimeField(null=True, blank=True)
    is_full = models.BooleanField(default=False)
    place = models.TextField(blank=True)

    # What the latest full reading found.
    count = models.PositiveIntegerField(default=0)
    left_out = models.JSONField(default=dict)  # Cause -> how often.

    def __str__(self) -> str:
        return self.part

    def begin(self, *, is_full: bool) -> None:
        self.started_at, self.is_full, self.place = timezone.now(), is_full, ""
        if is_full:
            self.count, self.left_out = 0, {}

    def advance(self, place: str, count: int, left_out: Counter[str]) -> None:
        self.place = place
        if self.is_full:
            self.count += count
            self.left_out = dict((left_out + Counter(self.left_out)).most_common(self.MOST_CAUSES))
        self.save()

    def finish(self, *, read_up_to: datetime) -> None:
        self.read_up_to, self.started_at, self.place = read_up_to, None, ""
        if self.is_full:
            self.compared_at = timezone.now()
        self.save()


class StoreProduct(models.Model):
    """A product that the store is known to have."""

    store = models.ForeignKey(Store, models.CASCADE, related_name="products", db_index=False)
    id = models.TextField(primary_key=True)
    # Its time of change when it was read. Null if it may have changed again within that second.
    changed_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.id


class StoreCustomer(models.Model):
    """Who one of the store's customers is here. A file's ids may be a till's, so prove nothing."""

    store = models.ForeignKey(Store, models.CASCADE, related_name="customers", db_index=False)
    id = models.TextField("the store’s id", primary_key=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="store_customers"
    )
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.user} in the store"
