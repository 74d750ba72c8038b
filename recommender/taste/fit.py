"""Fit the model to a shop."""

from dataclasses import replace

import numpy as np

from recommender.taste.arrivals_trial import fit_on_arrivals
from recommender.taste.model import OWN_RECORD, Settings, TasteModel
from recommender.taste.past import Past
from recommender.taste.time_trial import fit_over_time

# In log-odds: how far sales may put the top hundredth of the garments ahead of the middle one.
_WIDEST_LEAD = 3


def fit_model(past: Past) -> TasteModel:
    """Every shopper's verdicts can tune the attributes. Only those who came back show the rest."""
    settings = Settings()
    if past.has_a_crowd:
        settings = fit_over_time(past, fit_on_arrivals(past.sample, past.assortment, past.launched))
    return _with_sales_capped(past.model(settings))


def _with_sales_capped(model: TasteModel) -> TasteModel:
    """A wider lead foretells no more orders, and sends everyone the same few hundred garments."""
    terms = [model.garment_terms[name] for name in OWN_RECORD]
    records = np.sum(terms, axis=0)[model.assortment.on_sale]
    lead = float(np.quantile(records, 0.99) - np.median(records)) if len(records) else 0
    factor = _WIDEST_LEAD / max(lead, _WIDEST_LEAD)
    return replace(model, settings=model.settings.reweighted(dict.fromkeys(OWN_RECORD, factor)))
