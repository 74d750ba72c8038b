"""What pushing and holding back do to scores."""

import numpy as np

from core.arrays import Floats, Mask
from recommender.taste.selection import Variety, choose_varied

MOST_PUSHED = 2  # in one list

_LEAD = 0.5  # log-odds
# A list sets some garments far back, such as those passed over, and a push does not undo that.
_SET_BACK = 1e4
_HELD_BACK = 1e5


def steer(scores: Floats, variety: Variety, *, pushed: Mask, held_back: Mask) -> None:
    """Change (shoppers, garments) of scores in place. Minus infinity stays so.

    A shopper's best pushed garments come straight after their own top pick, and whatever is held
    back comes last.
    """
    scores[:, held_back] -= _HELD_BACK
    if not pushed.any():
        return
    tops, best = scores.argmax(axis=1), scores.max(axis=1)
    is_open = pushed & (scores > best[:, None] - _SET_BACK)
    chosen = choose_varied(np.where(is_open, scores, -np.inf), variety, MOST_PUSHED)
    shoppers, columns = np.nonzero(chosen >= 0)[0], chosen[chosen >= 0]
    # The lead follows their taste, so that a scarce piece still goes to those who want it most.
    keenness = np.maximum(np.exp(scores[shoppers, columns] - best[shoppers]), 0.01)
    scores[shoppers, columns] = best[shoppers] + _LEAD * keenness
    scores[shoppers, tops[shoppers]] = best[shoppers] + 1.01 * _LEAD
