"""Fit the taste model to this shop's feedback."""

import numpy as np
from django.conf import settings
from django.db.models import Min
from django.utils import timezone
from django.utils.module_loading import import_string

from catalog.models import Garment
from catalog.snapshot import Snapshot, current_snapshot
from catalog.vocabulary import current_lexicon
from core.arrays import Floats
from core.bulk import in_chunks
from recommender.feedback import has_taste
from recommender.fitted_catalogue import assortment_of
from recommender.models import Shopper
from recommender.stored_fit import store_fit
from recommender.stored_history import Days, day_of, load_history
from recommender.taste.backtest import run_backtest
from recommender.taste.fit import fit_model
from recommender.taste.history import History
from recommender.taste.past import Past
from recommender.taste.popularity import find_popularity
from recommender.taste.together import find_similar_products

# A random sample of this size keeps a refit within its time and memory.
MOST_SHOPPERS = 100_000
_SHOPPERS_A_QUERY = 5000


def refit_taste() -> None:
    snapshot = current_snapshot()
    if not len(snapshot):
        return
    assortment, history = assortment_of(snapshot), _shop_history(snapshot)
    past = Past(history, assortment, _launch_days(snapshot), find_similar_products(assortment))
    backtest = run_backtest(past)
    model = fit_model(past)
    popularity = find_popularity(history, assortment, model.together, day_of(timezone.now()))
    store_fit(model=model, popularity=popularity, backtest=backtest, snapshot=snapshot)


def _shop_history(snapshot: Snapshot) -> History:
    """Of everyone whom the shop learns from, in random order."""
    ids = list(Shopper.objects.filter(has_taste()).order_by("pk").values_list("pk", flat=True))
    sample = np.random.default_rng(0).permutation(ids)[:MOST_SHOPPERS].tolist()
    lexicon, was_suggested = current_lexicon(), import_string(settings.TASTE_SUGGESTED_PURCHASES)()
    profiles = Shopper.objects.only("gender", "birth_year", "departments")
    parts = [load_history([], snapshot, lexicon)]
    for chunk in in_chunks(sample, _SHOPPERS_A_QUERY):
        found = profiles.in_bulk(chunk)
        shoppers = [found[pk] for pk in chunk if pk in found]
        parts.append(load_history(shoppers, snapshot, lexicon, also_prompted=was_suggested))
    return History.joined(parts)


def _launch_days(snapshot: Snapshot) -> Floats:
    """The shop's first upload was on sale long before Stylist met it. Drafts are yet to come."""
    launched = np.full(len(snapshot) + 1, -np.inf)
    drafts = Garment.objects.filter(status=Garment.Status.DRAFT, published_at=None)
    launched[snapshot.rows_of(list(drafts.values_list("pk", flat=True)))] = np.inf
    if first := Garment.objects.aggregate(first=Min("published_at"))["first"]:
        later = Garment.objects.filter(published_at__gt=first).values_list(
            "pk", Days("published_at")
        )
        ids, days = np.array(list(later)).reshape(-1, 2).T
        launched[snapshot.rows_of(ids.astype(np.int64))] = days
    return launched[:-1]
