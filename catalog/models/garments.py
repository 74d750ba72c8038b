"""Garments, their sizes, and each size's recent prices and stock."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal

from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from catalog.attributes import ATTRIBUTES, Mark, split_values
from catalog.models.stamps import CATALOG, COLLECTIONS, DETAILS, HANDLES, PHOTOS, STOCK, WORDS
from core.queries import ids_by
from core.versions import Versioned, VersionedQuerySet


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
        return self.filter(Q(batch=None) | Q(batch__state="published"))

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
    # Whether a size that is in stock costs more than `price`.
    has_dearer_sizes = models.BooleanField(default=False, editable=False)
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
    """A variant's recent prices and stock, if they ever changed. See `catalog.variant_history`."""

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
