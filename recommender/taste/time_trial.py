"""Weigh the terms by how well the shop's earlier history foretold what was chosen later."""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Indices
from recommender.taste.bayes import entries
from recommender.taste.history import History
from recommender.taste.model import Settings, TasteModel
from recommender.taste.past import Past, later_choices
from recommender.taste.scores import named_terms
from recommender.taste.weights import Choices, fit_weights

# Each fold learns from this share of the likes, and foretells the share that followed.
_FOLDS = ((0.85, 1), (0.7, 1), (0.5, 0.8), (0.3, 0.6))
_MOST_SHOPPERS = 1000  # in a fold
_MOST_CHOSEN = 10
_RIVALS = 150


class Fold(NamedTuple):
    terms: dict[str, Floats]
    choices: Choices


def fit_over_time(past: Past, settings: Settings) -> Settings:
    """`settings` stand as far as the history is too short, or too few shoppers came back."""
    history, rng = past.history, np.random.default_rng(0)
    likes = history.liked & ~history.prompted
    if not likes.any():
        return settings
    days = np.floor(history.days)
    # One order must not foretell itself, so a fold ends where a day does.
    starts, ends = np.quantile(days[likes], np.transpose(_FOLDS), method="lower")
    folds = []
    for start, end in dict(zip(starts, ends, strict=True)).items():
        earlier = past.until(start)
        later = later_choices(past, earlier, likes & (days >= start) & (days <= end))
        if len(later.garments):
            folds.append(_fold(earlier, later, settings, rng))
    if not folds:
        return settings

    terms = {name: np.concatenate([f.terms[name] for f in folds]) for name in folds[0].terms}
    apart = [
        fold.choices._replace(occasions=fold.choices.occasions + number * _MOST_SHOPPERS)
        for number, fold in enumerate(folds)
    ]
    factors, _ = fit_weights(terms, Choices(*map(np.concatenate, zip(*apart, strict=True))))
    return settings.reweighted(factors)


def _fold(earlier: Past, later: History, settings: Settings, rng: np.random.Generator) -> Fold:
    """What each shopper chose, among a sample of what they did not. A product is one garment."""
    returned = later.count(later.liked) > 0
    returned &= np.cumsum(returned) <= _MOST_SHOPPERS
    known, later = earlier.of_shoppers(returned), later.of_shoppers(returned)
    model, assortment = earlier.model(settings), earlier.assortment
    leads = _lead_garments(model)
    chosen = later.count_products(later.liked, assortment).tocoo()

    # Rivals are drawn by how well they sell, since those are the ones to beat.
    on_sale = np.flatnonzero(leads >= 0)
    chances = np.exp(model.from_sales[leads[on_sale]], dtype=float)
    chances /= chances.sum()
    drawn = rng.choice(len(on_sale), len(known) * _RIVALS, p=chances)
    shoppers = np.concatenate([chosen.row, np.repeat(np.arange(len(known)), _RIVALS)])
    rows = leads[np.concatenate([chosen.col, on_sale[drawn]])]
    # A large order counts for more than a small one, but not in proportion.
    weights = np.append(np.bincount(chosen.row)[chosen.row] ** -0.5, np.zeros(len(drawn)))
    offsets = np.append(np.zeros(chosen.nnz), -np.log(chances[drawn] * _RIVALS))

    owned = known.count_products(known.liked | known.bought, assortment)
    kept = entries(owned, shoppers, assortment.products[rows]) == 0
    kept &= assortment.in_department[known.profiles.departments[shoppers], rows]
    terms = named_terms(model, model.learn(known), shoppers[kept], rows[kept])
    return Fold(terms, Choices(shoppers[kept], weights[kept], offsets[kept].astype(np.float32)))


def _lead_garments(model: TasteModel) -> Indices:
    """For each product, its best-selling garment on sale, or -1."""
    assortment = model.assortment
    rows = np.flatnonzero(assortment.on_sale)
    rows = rows[np.argsort(-model.from_sales[rows], kind="stable")]
    products, firsts = np.unique(assortment.products[rows], return_index=True)
    leads = np.full(assortment.product_count, -1)
    leads[products] = rows[firsts]
    return leads
