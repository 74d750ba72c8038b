"""Garments, the vocabulary that describes them, and the batches that bring them in."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal

from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from catalog.attributes import ATTRIBUTES, Mark, split_values
from core.jobs import FileJob, Job
from core.queries import ids_by
from core.versions import Versioned, VersionedQuerySet, stamps

# The version stamps that any write to a garment, a variant or a term changes.
CATALOG = "catalog"
STOCK = "stock"
VOCABULARY = "vocabulary"
# These change only with those parts of a garment, and so not with stock or prices.
WORDS = "garment words"
PHOTOS = "garment photos"
DETAILS = "garment attributes, status and audience"
COLLECTIONS = "garment collections"
HANDLES = "what the shop's pages call a garment"

ATTRIBUTE_CHOICES = [(attribute, attribute.capitalize()) for attribute in ATTRIBUTES]


def catalogue_stamp() -> str:
    """Changes with any garment or variant."""
    return " ".join(map(str, stamps(CATALOG, STOCK)))


def _price_field() -> models.DecimalField[Decimal | None, Decimal | None]:
    return models.DecimalField(
        max_digits=12, decimal_places=2, null=True, blank=True, validators=[MinValueValidator(0)]
    )


class GarmentQuerySet(VersionedQuerySet["Garment"]):
    def on_sale(self) -> GarmentQuerySet:
        """What shoppers may be shown: published adult clothing that is in stock."""
        return self.filter(Garment.ON_SALE)

    def visible(self) -> GarmentQuerySet:
        """What is or once was on the site. Drafts are for staff's eyes only."""
        return self.exclude(status=Garment.Status.DRAFT)

    def accepted(self) -> GarmentQuerySet:
        """All but the drafts that wait in an unpublished batch."""
        return self.filter(Q(batch=None) | Q(batch__state=Batch.State.PUBLISHED))

    def ids_by_sku(self, skus: Iterable[str]) -> dict[str, int]:
        return ids_by(self, "sku", skus)


class Garment(Versioned):
    """One product in one colour: the thing that is shown, liked and scored."""

    VERSION = CATALOG
    FIELD_VERSIONS = {
        WORDS: ("name", "description", "brand"),
        PHOTOS: ("photos",),
        COLLECTIONS: ("collections",),
        HANDLES: ("product", "link", "name"),
        DETAILS: (*ATTRIBUTES, "sources", "status", "audience"),
    }
    LOGS_ROWS = True

    # What `price`, `was_price` and `marks` read.
    PRICE_FIELDS = (
        "price",
        "former_price",
        "reduced_from",
        "reduced_until",
        "new_until",
        "has_dearer_sizes",
    )

    class Status(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"
        RETIRED = "retired"

    class Audience(models.TextChoices):
        ADULT = "adult", "Adult clothing"
        CHILDREN = "children", "Childrenswear"
        NOT_CLOTHING = "not_clothing", "Not clothing"

    ON_SALE = Q(status=Status.PUBLISHED, in_stock=True, audience=Audience.ADULT)

    sku = models.TextField("SKU", unique=True)
    import_key = models.TextField(unique=True, editable=False)
    product = models.TextField(blank=True)
    store_id = models.TextField("the store’s id of the product", blank=True, db_index=True)
    name = models.TextField()
    description = models.TextField(blank=True)
    tags = models.TextField(blank=True)  # The shop's own, as "a|b".
    collections = models.TextField(blank=True)
    link = models.TextField(blank=True)
    basket = models.TextField(blank=True, editable=False)  # Whose basket takes its variants' ids.
    status = models.CharField(max_length=12, choices=Status, default=Status.DRAFT)
    audience = models.CharField(max_length=12, choices=Audience, default=Audience.ADULT)
    photos = models.JSONField(default=list, blank=True)  # Content digests, cover first.
    batch = models.ForeignKey(
        "Batch", models.PROTECT, null=True, blank=True, related_name="garments"
    )
    published_at = models.DateTimeField(null=True, blank=True, editable=False)
    new_until = models.DateTimeField(null=True, blank=True, editable=False)

    # These eight follow from the garment's variants. Only `catalog.stock` changes them.
    price = _price_field()
    former_price = _price_field()
    in_stock = models.BooleanField(default=True)
    sizes = models.TextField(blank=True, help_text="The sizes in stock, as S|M|L.")
    size_links = models.TextField(blank=True, editable=False)  # See `variants.SizeLink`.
    has_dearer_sizes = models.BooleanField(default=False, editable=False)  # than `price`, in stock
    reduced_from = _price_field()  # By our own record, whereas `former_price` is the shop's word.
    reduced_until = models.DateTimeField(null=True, blank=True)

    gender = models.TextField(blank=True)
    item = models.TextField(blank=True)
    occasion = models.TextField(blank=True)
    style = models.TextField(blank=True)
    fit = models.TextField(blank=True)
    keyword = models.TextField(blank=True)
    brand = models.TextField(blank=True)
    colour = models.TextField(blank=True)
    sleeve = models.TextField(blank=True)
    length = models.TextField(blank=True)
    material = models.TextField(blank=True)
    # Attribute -> staff, file, text or photo. Other fields appear once staff correct them.
    sources = models.JSONField(default=dict, blank=True)

    objects = GarmentQuerySet.as_manager()

    class Meta:
        # With an index on `status` itself, SQLite would start many a join from every garment.
        indexes = [
            models.Index(fields=["id"], condition=~Q(status="retired"), name="unretired_garments"),
            models.Index(fields=["id"], condition=Q(status="retired"), name="retired_garments"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def cover(self) -> str | None:
        return self.photos[0] if self.photos else None

    @property
    def was_price(self) -> Decimal | None:
        """The former price that shoppers are shown."""
        is_on_record = self.reduced_until and self.reduced_until > timezone.now()
        return self.reduced_from if is_on_record else self.former_price

    @property
    def marks(self) -> list[Mark]:
        is_new = self.new_until is not None and self.new_until > timezone.now()
        return [Mark.NEW] * is_new + [Mark.REDUCED] * (self.was_price is not None)

    def values_of(self, attribute: str) -> list[str]:
        return split_values(getattr(self, attribute))


class Variant(Versioned):
    """One size of a garment. Every garment has at least one, though its size may be blank."""

    VERSION = STOCK

    garment = models.ForeignKey(Garment, models.CASCADE, related_name="variants")
    sku = models.TextField("SKU", blank=True)  # Shops repeat these, so they are not unique.
    store_id = models.TextField("the store’s id", blank=True)
    size = models.TextField(blank=True)
    price = _price_field()
    former_price = _price_field()  # Only while it is above the price.
    sale_ends_at = models.DateTimeField(null=True, blank=True)
    quantity = models.PositiveIntegerField(null=True, blank=True)  # Null if it is not counted.
    in_stock = models.BooleanField(default=True)
    # A size that the shop has dropped is out of stock, and is kept because orders name its sku.
    is_listed = models.BooleanField(default=True)
    link_query = models.TextField(blank=True)  # It opens the garment's page on this variant.

    objects = VersionedQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["sku"], name="variant_by_sku"),
            models.Index(fields=["store_id"], name="variant_by_store_id"),
            models.Index(
                fields=["sale_ends_at"],
                condition=Q(sale_ends_at__isnull=False),
                name="variant_by_end_of_sale",
            ),
        ]

    def __str__(self) -> str:
        return self.size or self.sku


class VariantHistory(models.Model):
    """A variant's recent prices and stock, if they have ever changed. See `catalog.history`."""

    variant = models.OneToOneField(
        Variant, models.CASCADE, primary_key=True, related_name="history"
    )
    timelines = models.TextField()  # Of its price and its stock, as JSON.

    # These follow from the timelines.
    reduced_from = _price_field()
    reduced_at = models.DateTimeField(null=True, db_index=True)
    back_at = models.DateTimeField(null=True, db_index=True)
    steady_at = models.DateTimeField(null=True)  # Until then, it is flapping.

    class Meta:
        verbose_name_plural = "variant histories"

    def __str__(self) -> str:
        return f"History of {self.variant}"


class Term(Versioned):
    """One value of an attribute, with the other words that mean it."""

    VERSION = VOCABULARY

    attribute = models.CharField(max_length=12, choices=ATTRIBUTE_CHOICES)
    name = models.TextField()
    synonyms = models.JSONField(default=list, blank=True)

    objects = VersionedQuerySet.as_manager()

    class Meta:
        ordering = ["attribute", "name"]
        verbose_name = "vocabulary term"
        constraints = [
            models.UniqueConstraint(fields=["attribute", "name"], name="one_term_a_name")
        ]

    def __str__(self) -> str:
        return self.name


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
    product_ids = models.JSONField(null=True, blank=True)  # Then it is whole only for these.
    doubts = models.JSONField(default=list, blank=True)  # Why it waits, or waited, for staff.
    loss = models.IntegerField(default=0)  # How many fewer garments it leaves on sale,
    shop_size = models.PositiveIntegerField(default=0)  # and of how many, if there are fewer.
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
    draft = models.TextField(
        blank=True
    )  # A GarmentDraft as JSON, unless the batch made the garment.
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


class DownloadedPhoto(models.Model):
    """A photo URL that has been fetched, so that no later import fetches it again."""

    url_digest = models.CharField(max_length=64, primary_key=True)
    digest = models.CharField(max_length=64, db_index=True)

    def __str__(self) -> str:
        return self.digest


class UnusedPhotoQuerySet(models.QuerySet["UnusedPhoto"]):
    def due(self) -> UnusedPhotoQuerySet:
        return self.filter(delete_at__lte=timezone.now())


class UnusedPhoto(models.Model):
    """A stored photo that will be deleted, if nothing uses it then."""

    digest = models.CharField(max_length=64, primary_key=True)
    delete_at = models.DateTimeField(db_index=True)

    objects = UnusedPhotoQuerySet.as_manager()

    def __str__(self) -> str:
        return self.digest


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
