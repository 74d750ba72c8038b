"""Fit the taste model to this shop's feedback."""

import numpy as np
from django.db import transaction
from django.utils import timezone

from catalog.snapshot import current_snapshot
from catalog.vocabulary import current_lexicon
from core.versions import bump
from recommender.engine import TASTE, assortment_of, pack_fit
from recommender.feedback import has_taste
from recommender.histories import load_history
from recommender.models import FEWEST_SHOPPERS_TO_FIT, Shopper, TasteFit
from recommender.taste.settings_fit import fit_taste

# More would cost time and memory and change next to nothing.
MOST_SHOPPERS = 10_000


def refit_taste() -> None:
    snapshot = current_snapshot()
    ids = list(Shopper.objects.filter(has_taste()).order_by("pk").values_list("pk", flat=True))
    if len(ids) < FEWEST_SHOPPERS_TO_FIT or not snapshot.values:
        if TasteFit.objects.all().delete()[0]:
            bump(TASTE)
        return

    sample = np.random.default_rng(0).permutation(ids)[:MOST_SHOPPERS].tolist()
    found = Shopper.objects.defer("sheet").in_bulk(sample)
    history = load_history([found[pk] for pk in sample if pk in found], snapshot, current_lexicon())
    fit = fit_taste(history, assortment_of(snapshot))
    fields = {
        "arrays": pack_fit(fit.settings, fit.crowd, snapshot),
        "evaluation": fit.evaluation,
        "fitted_at": timezone.now(),
    }
    with transaction.atomic():
        TasteFit.objects.update_or_create(pk=1, defaults=fields)
        bump(TASTE)
