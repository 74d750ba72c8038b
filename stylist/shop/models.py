import hashlib
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Self
from zoneinfo import ZoneInfo

from babel.numbers import format_currency
from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse

from catalog.models import Garment
from stylist.shop.links import Sizes, basket_link, page_link

DEFAULT_CAMPAIGN = "suggestions"  # The utm_campaign of a link that is in no mailing.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
HOURS = [(hour, f"{hour:02}:00") for hour in range(24)]


class SingleRow(models.Model):
    """A table with one row, which the first change makes."""

    class Meta:
        abstract = True

    @classmethod
    def current(cls) -> Self:
        """The stored row, or an unsaved one with the defaults."""
        return cls._base_manager.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def change(cls, **fields: object) -> None:
        cls._base_manager.update_or_create(pk=1, defaults=fields)


class Shop(SingleRow):
    """The one row that holds what staff set about their shop."""

    name = models.CharField(max_length=60, default="Stylist")
    # A small PNG, kept in the row so that every process and every backup has it.
    logo = models.BinaryField(default=b"")
    accent = models.CharField(
        "accent colour",
        max_length=7,
        default="#8a3b24",
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", "Write a colour such as #8a3b24.")],
    )
    currency = models.CharField(
        max_length=3,
        default="GBP",
        validators=[RegexValidator(r"^[A-Z]{3}\Z", "Write a three-letter code such as EUR.")],
        help_text="The three-letter code that your prices are in, such as GBP, EUR or USD.",
    )
    time_zone = models.CharField(max_length=64, default="UTC")
    website = models.URLField(
        "shop address",
        blank=True,
        help_text="Your online shop. Links are built from it for exports that have none.",
    )
    reply_to = models.EmailField(
        "reply-to address", blank=True, help_text="Where shoppers’ replies to our mail go."
    )
    postal_address = models.CharField(
        max_length=300, blank=True, help_text="Shown at the foot of every page and email."
    )
    privacy_link = models.URLField(blank=True, help_text="Your privacy policy.")
    weekly_day = models.PositiveSmallIntegerField(
        "day of the weekly mail", choices=list(enumerate(WEEKDAYS)), default=3
    )
    weekly_hour = models.PositiveSmallIntegerField(
        "hour of the weekly mail", default=10, validators=[MaxValueValidator(23)]
    )
    sends_alerts = models.BooleanField("send alerts every day", default=True)
    alert_hour = models.PositiveSmallIntegerField(
        "hour of the alerts", default=16, validators=[MaxValueValidator(23)]
    )
    mails_a_week = models.PositiveSmallIntegerField(
        "most mails to one shopper in a week",
        default=4,
        validators=[MinValueValidator(1), MaxValueValidator(21)],
    )
    shoppers_a_unit = models.PositiveIntegerField(
        "most shoppers for each unit in stock",
        default=50,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
    )
    mail_records_checked = models.BooleanField(default=False, editable=False)
    signup_link_shared = models.BooleanField(default=False, editable=False)

    class Meta:
        constraints = [models.CheckConstraint(name="one_shop", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def logo_url(self) -> str:
        """The logo's path, which changes with the picture; blank when there is none."""
        if not self.logo:
            return ""
        return reverse("shop_logo", args=[hashlib.sha256(self.logo).hexdigest()[:12]])

    def money(self, price: Decimal | float | None) -> str:
        return "" if price is None else _money(price, self.currency)

    def price_of(self, garment: Garment) -> str:
        """Its price is its cheapest size's, which may not be the shopper's."""
        return "from " * garment.has_dearer_sizes + self.money(garment.price)

    def link_to(
        self,
        garment: Garment,
        medium: str,
        campaign: str = DEFAULT_CAMPAIGN,
        *,
        sizes: Sizes | None = None,
    ) -> str:
        """The garment's page in the online shop, in its colour and in the shopper's size."""
        return page_link(garment, sizes or {}, _analytics_tags(medium, campaign))

    def link_to_basket(self, garment: Garment, store_ids: Sequence[str]) -> str:
        return basket_link(garment, store_ids, self.website, _analytics_tags("web", "outfit"))


@lru_cache(maxsize=4096)  # Babel is slow, and a shop has few different prices.
def _money(price: Decimal | float, currency: str) -> str:
    is_whole = price == int(price)  # It is then written without decimals.
    pattern = "¤#,##0" if is_whole else None
    return format_currency(price, currency, pattern, locale="en", currency_digits=not is_whole)


class Visit(models.Model):
    """When a shopper last opened "For you", and when their visit before that one ended."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="visit"
    )
    seen_at = models.DateTimeField()
    previous_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Visit of {self.user}"


def _analytics_tags(medium: str, campaign: str) -> dict[str, str]:
    return {"utm_source": "stylist", "utm_medium": medium, "utm_campaign": campaign}
