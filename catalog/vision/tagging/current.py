from django.conf import settings
from django.db.models import QuerySet

from catalog.vision.model_files import model_files
from catalog.vision.models import TAGGER, TaggerFit
from catalog.vision.tagging.tagger import Tagger
from core.versions import cached_on

# Raise this when the prompts, the fitting or the rule for filling change. Every shop then fits
# its tagger again, and reconsiders the values that it filled.
METHOD = 1


def current_tagger() -> Tagger | None:
    """The shop's tagger, once one has been fitted for this model."""
    return _load_tagger() if settings.STYLIST_VISION else None


def current_fit() -> QuerySet[TaggerFit]:
    """One row or none."""
    return TaggerFit.objects.filter(model=model_files().key, method=METHOD)


@cached_on(TAGGER)
def _load_tagger() -> Tagger | None:
    arrays = current_fit().values_list("arrays", flat=True).first()
    return Tagger.from_bytes(bytes(arrays)) if arrays else None
