"""The vocabulary, as it is stored."""

from django.db import models

from catalog.attributes import ATTRIBUTES
from catalog.models.stamps import VOCABULARY
from core.versions import Versioned, VersionedQuerySet

ATTRIBUTE_CHOICES = [(attribute, attribute.capitalize()) for attribute in ATTRIBUTES]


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
