from django.core.files.storage import storages
from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.jobs import Job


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


class CustomerUpload(Job):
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
    progress = models.PositiveSmallIntegerField(default=0, help_text="Per cent written.")
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("staff_customer_upload", args=[self.pk])

    @property
    def is_working(self) -> bool:
        return self.state in self.WORKING

    def delete_file(self) -> None:
        storages["uploads"].delete(self.stored_as)
        CustomerUpload.objects.filter(pk=self.pk).update(stored_as="")


class SkippedRow(models.Model):
    upload = models.ForeignKey(CustomerUpload, models.CASCADE, related_name="skipped_rows")
    row = models.PositiveIntegerField()
    message = models.TextField()

    def __str__(self) -> str:
        return f"Row {self.row}: {self.message}"
