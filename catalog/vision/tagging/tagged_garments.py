"""Which garments have changed since they were tagged."""

from collections.abc import Collection

from django.db.models import Func, Q, QuerySet, TextField, Value
from django.db.models.functions import MD5, Cast, Coalesce

from catalog.garment_table import is_loaded
from catalog.models import Garment
from catalog.vision.models import Guess, TaggedGarment
from catalog.vision.tagging.tagger import TAGGED
from catalog.vision.vectors import COVER
from core.bulk import insert_rows

_COVER = Coalesce(COVER, Value(""), output_field=TextField())
_PARTS = (_COVER, Cast("sources", TextField()), "status", "audience", *TAGGED)
# Django's Concat nests its parts, and so many overflow SQLite's parser.
_JOINED = Func(*_PARTS, function="", arg_joiner=" || '/' || ", output_field=TextField())
# All that a garment's tags depend on but the tagger. The database works it out, so that no code
# which writes a garment has to remember to say so.
FINGERPRINT = MD5(_JOINED)


def untagged_garments() -> QuerySet[Garment]:
    """A long-retired garment is looked at only to withdraw its guesses."""
    wanted = is_loaded() | Q(pk__in=Guess.objects.values("garment"))
    return Garment.objects.filter(wanted).exclude(tagging__fingerprint=FINGERPRINT)


def mark_tagged(garment_ids: Collection[int]) -> None:
    rows = list(Garment.objects.filter(pk__in=garment_ids).values_list("pk", FINGERPRINT))
    fields = ["garment", "fingerprint"]
    insert_rows(TaggedGarment, fields, rows, unique=fields[:1], update=fields[1:])


def mark_all_untagged() -> None:
    """For a new tagger. Retired garments keep their tags, and are looked at if they come back."""
    TaggedGarment.objects.exclude(garment__status=Garment.Status.RETIRED).delete()
