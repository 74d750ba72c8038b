"""Fit the model to a shop."""

from recommender.taste.arrivals_trial import fit_on_arrivals
from recommender.taste.model import Settings, TasteModel
from recommender.taste.past import Past
from recommender.taste.time_trial import fit_over_time


def fit_model(past: Past) -> TasteModel:
    """Every shopper's verdicts can tune the attributes. Only those who came back show the rest."""
    if not past.has_a_crowd:
        return past.model(Settings())
    settings = fit_on_arrivals(past.sample, past.assortment, past.launched)
    return past.model(fit_over_time(past, settings))
