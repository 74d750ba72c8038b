"""Small catalogues and histories for the numeric tests."""

import numpy as np
from scipy import sparse

from recommender.taste.assortment import Assortment
from recommender.taste.bayes import Columns
from recommender.taste.history import History, Profiles, RetiredLikes
from recommender.taste.past import Past
from recommender.taste.scores import Scorer
from recommender.taste.together import find_similar_products
from recommender.taste.words import pack_words, wording_of


def stock_from(garments, *, names=None, prices=None, products=None):
    """Each garment is a list with a cell for each attribute: a name, "a|b" or blank."""
    held = [
        {
            (attribute, name): 1 / len(str(cell).split("|"))
            for attribute, cell in enumerate(garment)
            for name in filter(None, str(cell).split("|"))
        }
        for garment in garments
    ]
    values = sorted({value for garment in held for value in garment})
    matrix = sparse.csr_array([[g.get(value, 0) for value in values] for g in held], dtype="f")
    columns = Columns(np.array([attribute for attribute, _ in values]))
    size = len(held)
    return Assortment(
        matrix=matrix,
        columns=columns,
        products=np.arange(size) if products is None else np.array(products),
        on_sale=np.ones(size, bool),
        in_department=np.ones((3, size), bool),
        prices=np.full(size, np.nan) if prices is None else np.array(prices, float),
        wording=wording_of(pack_words(name, "", "") for name in names or [""] * size),
    )


def history_from(assortment, verdicts, *, cohorts=None, days=None, bought=False):
    """`verdicts` has a {garment row: verdict} for each shopper."""
    rows = [(n, *verdict) for n, own in enumerate(verdicts) for verdict in own.items()]
    shoppers, garments, given = np.array(rows, int).reshape(-1, 3).T
    zeros = np.zeros(len(verdicts), int)
    no_photos = sparse.csr_array((len(verdicts), len(assortment.columns)), dtype="f")
    profiles = Profiles(
        zeros if cohorts is None else np.array(cohorts),
        zeros,
        zeros == 0,
        no_photos,
        zeros,
        RetiredLikes.none(*no_photos.shape),
    )
    days = np.zeros(len(rows)) if days is None else np.array(days, float)
    bought_on = np.where(bought, days, np.nan)
    sizes, prompted = np.full(len(rows), "", object), np.zeros(len(rows), bool)
    return History(profiles, shoppers, garments, given, days, bought_on, sizes, prompted)


def past_from(assortment, history, launched=None):
    launched = np.full(len(assortment), -np.inf) if launched is None else np.array(launched, float)
    return Past(history, assortment, launched, find_similar_products(assortment))


def scores_of(model, history):
    tastes = model.learn(history)
    return Scorer(model, np.arange(len(model.assortment))).score(tastes) + tastes.base[:, None]
