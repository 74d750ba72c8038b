"""Shoppers, what they have told us, and what was fitted from it."""

from django.conf import settings
from django.db import models
from django.utils import timezone

MINIMUM_AGE, MAXIMUM_AGE = 16, 120


class Gender(models.TextChoices):
    FEMALE = "Female", "Female"
    MALE = "Male", "Male"
    NON_BINARY = "Non-binary", "Non-binary"
    UNDISCLOSED = "Undisclosed", "Rather not say"


class Departments(models.TextChoices):
    WOMENSWEAR = "womenswear", "Womenswear"
    MENSWEAR = "menswear", "Menswear"
    BOTH = "both", "Both"

    @classmethod
    def preset_for(cls, gender: str) -> str:
        """Blank for a gender that says nothing of them."""
        presets: dict[str, str] = {Gender.FEMALE: cls.WOMENSWEAR, Gender.MALE: cls.MENSWEAR}
        return str(presets.get(gender, ""))


class Verdict(models.IntegerChoices):
    LIKED = 1, "Liked"
    PASSED = 0, "Passed"
    DISLIKED = -1, "Disliked"


class Origin(models.TextChoices):
    SHEET = "sheet", "Picking sheet"
    FOR_YOU = "for_you", "For you"
    RATE = "rate", "Rate more"
    BROWSE = "browse", "Browsing"
    MAIL = "mail", "Email"
    IMPORT = "import", "Imported"
    PURCHASE = "purchase", "Purchase"


def birth_year_at(age: int) -> int:
    """The year is stored instead of the age, which would go stale. So an age can be a year out."""
    return timezone.now().year - age


class Shopper(models.Model):
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="shopper"
    )
    gender = models.CharField(max_length=12, choices=Gender, blank=True)
    birth_year = models.PositiveSmallIntegerField(null=True, blank=True)
    departments = models.CharField(
        max_length=10,
        choices=Departments,
        blank=True,
        help_text="If blank, those of what they bought and liked.",
    )
    budget = models.DecimalField(
        max_digits=12, decimal_places=2, null=True, blank=True, help_text="The most for a garment."
    )
    # {"Top": ["S", "M"], "Shoes": []}: no sizes means any, and a missing item those they bought.
    sizes = models.JSONField(default=dict, blank=True)
    # [["material", "Leather"], ["brand", "Acme"]]
    ruled_out = models.JSONField(default=list, blank=True)
    # The picking sheet's garment ids, kept so that it is the same when the shopper comes back.
    sheet = models.JSONField(default=list, blank=True, editable=False)

    def __str__(self) -> str:
        return str(self.user)

    @property
    def age(self) -> int | None:
        return None if self.birth_year is None else timezone.now().year - self.birth_year

    @property
    def stated_departments(self) -> str:
        """As far as they have told us: by choosing, or else by their gender."""
        return self.departments or Departments.preset_for(self.gender) or Departments.BOTH.value


class Feedback(models.Model):
    """A shopper's one verdict on a garment."""

    # The unique constraint below is already an index on the shopper.
    shopper = models.ForeignKey(Shopper, models.CASCADE, related_name="feedback", db_index=False)
    garment = models.ForeignKey("catalog.Garment", models.CASCADE, related_name="feedback")
    verdict = models.SmallIntegerField(choices=Verdict)
    origin = models.CharField(max_length=8, choices=Origin)
    at = models.DateTimeField(default=timezone.now)
    # Their latest purchase of it that was not refunded, whatever the verdict has since become.
    bought_at = models.DateTimeField(null=True, blank=True)
    bought_size = models.TextField(blank=True)
    # Their pass, if they gave one first. It stands again when a later verdict is taken back.
    passed_at = models.DateTimeField(null=True, blank=True)
    passed_origin = models.CharField(max_length=8, choices=Origin, blank=True)

    class Meta:
        verbose_name_plural = "feedback"
        constraints = [
            models.UniqueConstraint(fields=["shopper", "garment"], name="one_verdict_a_garment")
        ]

    def __str__(self) -> str:
        return f"{self.shopper} {self.get_verdict_display().lower()} {self.garment}"


class PhotoLike(models.Model):
    """A liked piece that is not in the catalogue, known only by its attributes."""

    shopper = models.ForeignKey(Shopper, models.CASCADE, related_name="photo_likes")
    # {"item": ["Dress"], "colour": ["Red", "White"]}
    attributes = models.JSONField(default=dict)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"A photo of {self.shopper}"


class TasteFit(models.Model):
    """What the latest refit learned from this shop's feedback. There is at most one row."""

    fitted_at = models.DateTimeField(default=timezone.now)
    # Sums over groups of shoppers and the model's settings, as a NumPy archive.
    arrays = models.BinaryField()
    # Sums for each garment and for pairs of products, likewise.
    garment_arrays = models.BinaryField(default=b"")
    # How well the last weeks' orders were foretold, for the staff results page.
    backtest = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Fitted at {self.fitted_at:%Y-%m-%d %H:%M}"


class CollectionRule(models.Model):
    """Staff's wish to push a collection, or hold it back, for a time. See `collection_rules`."""

    class Action(models.TextChoices):
        PUSH = "push", "Push"
        HOLD_BACK = "hold_back", "Hold back"

    collection = models.TextField()
    action = models.CharField(max_length=9, choices=Action)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.get_action_display()} {self.collection}"
