from django.conf import settings

from catalog.vision.model_files import model_files
from catalog.vision.models import TAGGER, TaggerFit
from catalog.vision.tagging.tagger import Tagger
from core.versions import cached_on


def current_tagger() -> Tagger | None:
    """The shop's tagger, once one has been fitted for this model."""
    return _load_tagger() if settings.STYLIST_VISION else None


@cached_on(TAGGER)
def _load_tagger() -> Tagger | None:
    fit = TaggerFit.objects.filter(model=model_files().key).first()
    return Tagger.from_bytes(bytes(fit.arrays)) if fit else None
