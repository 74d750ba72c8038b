from django.db import models
from django.utils import timezone

from stylist.shop.models import SingleRow


class ApiKey(models.Model):
    """A secret that lets one of the shop's own servers act for any shopper."""

    name = models.CharField(max_length=100, help_text="What it is for, such as “Our app”.")
    digest = models.CharField(max_length=64, unique=True)  # The key itself is never stored.
    ending = models.CharField(max_length=4)  # so that staff can tell which one they hold
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class Embed(SingleRow):
    """What staff set for the shop's own pages."""

    other_origins = models.JSONField(default=list, blank=True)  # beside the shop's address
    # The shop's signing secret is derived from this and our own key, so no table holds it.
    secret_salt = models.CharField(max_length=32, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(name="one_embed", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "The embed"
