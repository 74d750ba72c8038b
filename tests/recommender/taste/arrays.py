"""Small catalogues and histories for the numeric tests."""

import numpy as np
from scipy import sparse

from recommender.taste.assortment import Assortment
from recommender.taste.bayes import Columns, score_all
from recommender.taste.history import History, Profiles


def stock_from(garments):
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
    return Assortment(matrix, columns, np.arange(len(held)), np.ones((3, len(held)), bool))


def history_from(assortment, verdicts, *, cohorts=None, days=None):
    """`verdicts` has a {garment row: verdict} for each shopper."""
    rows = [(n, *verdict) for n, own in enumerate(verdicts) for verdict in own.items()]
    shoppers, garments, given = np.array(rows, int).reshape(-1, 3).T
    zeros = np.zeros(len(verdicts), int)
    no_photos = sparse.csr_array((len(verdicts), len(assortment.columns)), dtype="f")
    profiles = Profiles(zeros if cohorts is None else np.array(cohorts), zeros, no_photos, zeros)
    days = np.zeros(len(rows)) if days is None else np.array(days, float)
    return History(profiles, shoppers, garments, given, days, np.zeros(len(rows), bool))


def scores_of(model, history):
    tastes = model.learn(history)
    return score_all(tastes.log_odds, model.assortment.matrix) + tastes.base[:, None]
