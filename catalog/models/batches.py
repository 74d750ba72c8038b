"""Batches, what each says of its garments, and the feed that starts some of them."""

from __future__ import annotations

from datetime import timedelta

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from catalog.models.garments import Garment, GarmentQuerySet
from core.jobs import FileJob, Job

_ROW_COUNTS = {
    "created": "of new garments",
    "updated": "of changed garments",
    "unchanged": "of unchanged garments",
    "waiting": "of garments that wait for review",
    "discarded": "of garments that you discarded",
    "supporting": "with only a product’s details, a photo or a total",
    "left_out": "left out",
}


class BatchQuerySet(models.QuerySet["Batch"]):
    def uncleared(self) -> BatchQuerySet:
        """Discarded batches whose drafts have yet to be removed. A source's new garments stay."""
        has_entries = Exists(Entry.objects.filter(batch=OuterRef("pk")))
        return self.filter(has_entries, state=Batch.State.DISCARDED, holds_arrivals=False)


class Batch(FileJob):
    """One upload, on its way from a file to the shop."""

    LEASE = timedelta(minutes=1)

    class State(models.TextChoices):
        READING = "reading", "Being read"
        MAPPING = "mapping", "Columns to confirm"
        REVIEW = "review", "Ready to review"
        PUBLISHED = "published"
        FAILED = "failed", "Could not be read"
        DISCARDED = "discarded"

    class Origin(models.TextChoices):
        UPLOAD = "upload"
        COMMAND = "command"
        FEED = "feed", "Stock feed"
        STORE = "store"

    SCHEDULED = (Origin.FEED, Origin.STORE)

    name = models.TextField()
    origin = models.CharField(max_length=12, choices=Origin, default=Origin.UPLOAD)
    state = models.CharField(max_length=12, choices=State, default=State.READING)
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True, blank=True)

    # What to read, and how.
    files = models.JSONField(default=dict, blank=True)  # Name as uploaded -> name in storage.
    location = models.TextField(blank=True)  # A command's path or a feed's URL.
    mapping = models.JSONField(default=dict, blank=True)  # Field -> column.
    shop_address = models.TextField(blank=True)
    currency = models.CharField(max_length=3, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    downloads_photos = models.BooleanField(default=True)

    # What it found.
    format = models.TextField(blank=True)
    samples = models.JSONField(default=list, blank=True)  # [column, its first values] pairs.
    questions = models.JSONField(default=list, blank=True)  # About columns that are not read.
    notes = models.JSONField(default=list, blank=True)
    new_terms = models.JSONField(default=dict, blank=True)  # Attribute -> unknown values.
    needs_shop_address = models.BooleanField(default=False)
    product_count = models.PositiveIntegerField(default=0)
    garment_count = models.PositiveIntegerField(default=0)
    created_count = models.PositiveIntegerField(default=0)
    updated_count = models.PositiveIntegerField(default=0)
    retired_count = models.PositiveIntegerField(default=0)
    row_counts = models.JSONField(default=dict, blank=True)  # Each of the file's rows is in one.
    gives_stock = models.BooleanField(default=True)
    gives_prices = models.BooleanField(default=True)
    is_stock_list = models.BooleanField(default=False)
    ends_with_line_break = models.BooleanField(default=True)
    is_cut_off = models.BooleanField(default=False)
    compared_with = models.TextField(blank=True)  # The `catalogue_stamp` that its entries hold for.

    # For a reading that nobody watches. See `catalog.batches.doubts`.
    is_whole_catalogue = models.BooleanField(default=False)
    product_ids = models.JSONField(null=True, blank=True)  # If set, it covers only these.
    doubts = models.JSONField(default=list, blank=True)  # Why it waits, or waited, for staff.
    loss = models.IntegerField(default=0)  # How many fewer garments it leaves on sale.
    shop_size = models.PositiveIntegerField(default=0)  # On sale before it, if `loss` matters.
    holds_arrivals = models.BooleanField(default=False)  # Readings' new garments wait in it.

    objects = BatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return self.name

    @property
    def is_scheduled(self) -> bool:
        """Whether it comes from a source that is read again and again, with nobody watching."""
        return self.origin in Batch.SCHEDULED

    def describe_rows(self) -> str:
        """What became of the file's rows, as a sentence."""
        counts = [(self.row_counts.get(name), words) for name, words in _ROW_COUNTS.items()]
        parts = ", ".join(f"{count:,} {words}" for count, words in counts if count)
        total = sum(self.row_counts.values())
        return f"{total:,} {'row' if total == 1 else 'rows'}: {parts}." if total else ""

    def arrivals(self) -> GarmentQuerySet:
        """The garments that this batch announces, or will announce once it is published."""
        if self.state == Batch.State.PUBLISHED:
            return Garment.objects.filter(batch=self).on_sale()
        entries = self.entries.filter(
            is_arrival=True, is_hidden=False, is_suggestible=True, in_stock=True
        )
        return Garment.objects.filter(pk__in=entries.values("garment"), published_at=None)


class Entry(models.Model):
    """What a batch says about one garment. Entries last only until it is published."""

    class Kind(models.TextChoices):
        NEW = "new"
        CHANGED = "changed"
        UNCHANGED = "unchanged"
        LEFT_OUT = "left_out"  # It is listed, but only in bad rows.

    # The unique constraint's index serves look-ups by batch.
    batch = models.ForeignKey(Batch, models.CASCADE, related_name="entries", db_index=False)
    garment = models.ForeignKey(Garment, models.CASCADE, related_name="entries")
    row = models.PositiveIntegerField(null=True)
    row_count = models.PositiveIntegerField(default=1)
    # A GarmentDraft as JSON, unless the batch made the garment.
    draft = models.TextField(blank=True)
    newer = models.TextField(blank=True)  # Another, with what later batches have said since.
    update = models.TextField(blank=True)  # What it changed when it was staged, as JSON.
    corrections = models.JSONField(null=True)  # Field -> the value that staff gave in review.

    # The garment as it will be, for counting and filtering without opening `draft`.
    kind = models.CharField(max_length=12, choices=Kind)
    is_arrival = models.BooleanField()  # It goes on the site for the first time.
    is_hidden = models.BooleanField()
    is_suggestible = models.BooleanField()
    in_stock = models.BooleanField()
    has_photo = models.BooleanField()
    has_link = models.BooleanField()
    has_wild_price = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["batch", "garment"], name="one_entry_a_garment")
        ]

    def __str__(self) -> str:
        return f"{self.garment} in {self.batch}"


class Listing(models.Model):
    """That a feed or a store has listed a garment, which it may therefore retire."""

    source = models.CharField(max_length=12, choices=Batch.Origin)
    garment = models.ForeignKey(Garment, models.CASCADE, related_name="listings", db_index=False)
    was_dropped = models.BooleanField(default=False)  # By a stock list, which may bring it back.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["garment", "source"], name="one_listing_a_source")
        ]

    def __str__(self) -> str:
        return f"{self.garment} in the {self.source}"


class Problem(models.Model):
    """A row or a photo that could not be used, and why."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="problems")
    row = models.PositiveIntegerField(null=True)
    message = models.TextField()

    class Meta:
        ordering = ["row", "pk"]

    def __str__(self) -> str:
        return f"Row {self.row}: {self.message}" if self.row else self.message


class Feed(Job):
    """The shop's one stock feed, read on a schedule."""

    class Arrivals(models.TextChoices):
        REVIEW = "review", "Wait for me to review them"
        QUIET = "quiet", "Publish them quietly"
        NOTIFY = "notify", "Publish them and notify shoppers"

    url = models.URLField("feed address", max_length=2000)
    hours = models.PositiveSmallIntegerField(
        "read it",
        choices=[(1, "Every hour"), (6, "Every six hours"), (24, "Once a day")],
        default=6,
    )
    arrivals = models.CharField(
        "new garments", max_length=12, choices=Arrivals, default=Arrivals.REVIEW
    )
    is_whole_catalogue = models.BooleanField(
        "take garments off sale when the feed no longer lists them", default=True
    )
    encoding = models.CharField(max_length=40, blank=True)  # Blank to have it recognised.
    due_at = models.DateTimeField(default=timezone.now)
    succeeded_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_feed")]

    def __str__(self) -> str:
        return self.url
