"""Add up the terms of a score: by name for chosen pairs, or in one sum for every pair."""

import numpy as np
from scipy import sparse

from catalog.attributes import ATTRIBUTES
from core.arrays import Floats, Indices
from recommender.taste.bayes import entries, terms_of_pairs
from recommender.taste.model import OWN_RECORD, TasteModel, Tastes

# The product of this many shoppers with a catalogue can be transposed inside the processor's cache.
_BLOCK = 48


def named_terms(
    model: TasteModel, tastes: Tastes, shoppers: Indices, rows: Indices
) -> dict[str, Floats]:
    """What each term adds to the score of garment `rows[i]` for `shoppers[i]`, beyond `base`."""
    assortment, wording = model.assortment, model.assortment.wording
    values = terms_of_pairs(tastes.log_odds, shoppers, assortment.matrix[rows])
    words = wording.matrix[wording.row_of[rows]].tocoo()
    shared = words.data * entries(tastes.words, shoppers[words.row], words.col)
    terms = dict(zip(ATTRIBUTES, (values @ assortment.columns.members).T, strict=True))
    terms["words"] = np.bincount(words.row, shared, len(rows))
    terms["price"] = terms_of_pairs(tastes.prices, shoppers, assortment.price_bands[rows]).sum(1)
    pieces = tastes.pieces[shoppers].tocoo()
    lifts = entries(model.together.lifts, pieces.col, model.together.product_of[rows[pieces.row]])
    terms["together"] = np.bincount(pieces.row, pieces.data * lifts, len(rows))
    for name, term in model.garment_terms.items():
        terms[name] = term[rows] * (tastes.sales_weight[shoppers] if name in OWN_RECORD else 1)
    return terms


class Scorer:
    """Some garments, laid out so that the sum of `named_terms` is two sparse products.

    The first gives each wording a score. The second has a row for each garment, which picks out
    its values, price bands, product and wording from a table with a column for each shopper.
    """

    def __init__(self, model: TasteModel, rows: Indices) -> None:
        assortment, wording = model.assortment, model.assortment.wording
        used, wording_of = np.unique(wording.row_of[rows], return_inverse=True)
        self._lifts = model.together.lifts
        self._words = wording.matrix[used]
        others = [term for name, term in model.garment_terms.items() if name not in OWN_RECORD]
        self._of_kinds = np.sum(others, axis=0)[rows]
        blocks = [
            assortment.matrix[rows],
            assortment.price_bands[rows],
            sparse.csr_array(model.own_record[rows, None]),
            _one_hot(model.together.product_of[rows], model.together.lifts.shape[1]),
            _one_hot(wording_of, len(used)),
        ]
        self._garments = sparse.hstack(blocks, format="csr")

    def score(self, tastes: Tastes) -> Floats:
        """(shoppers, garments), less each shopper's `base`."""
        scores = np.empty((len(tastes.base), len(self._of_kinds)), np.float32)
        for start in range(0, len(scores), _BLOCK):
            block = slice(start, start + _BLOCK)
            table = np.vstack(
                [
                    tastes.log_odds[block].T,
                    tastes.prices[block].T,
                    tastes.sales_weight[block],
                    (tastes.pieces[block] @ self._lifts).T.toarray(),
                    self._words @ tastes.words[block].T.toarray(),
                ]
            )
            np.add((self._garments @ table).T, self._of_kinds, out=scores[block])
        return scores


def _one_hot(columns: Indices, width: int) -> sparse.csr_array:
    starts = np.arange(len(columns) + 1, dtype=np.int32)
    parts = np.ones(len(columns), np.float32), columns.astype(np.int32), starts
    return sparse.csr_array(parts, shape=(len(columns), width))
