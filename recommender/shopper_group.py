"""Some shoppers, with everything that scoring, limits and reasons need to know of them."""

from collections.abc import Sequence
from functools import cached_property

from core.arrays import Mask
from recommender.eligibility import Limits, may_suggest
from recommender.engine import Engine
from recommender.models import Shopper
from recommender.needs import Needs, needs_of
from recommender.stored_history import load_history
from recommender.taste.history import History
from recommender.taste.model import Tastes


class ShopperGroup:
    """Arrays have a row for each shopper, in the order given."""

    def __init__(
        self, shoppers: Sequence[Shopper], engine: Engine, history: History | None = None
    ) -> None:
        """Their history is read from the database, unless it is given."""
        self.shoppers, self.engine = shoppers, engine
        history = history or load_history(shoppers, engine.snapshot, engine.lexicon)
        self.history = history.with_departments(engine.assortment)

    @cached_property
    def tastes(self) -> Tastes:
        return self.engine.model.learn(self.history)

    @cached_property
    def needs(self) -> list[Needs]:
        return needs_of(self.shoppers, self.history, self.engine.fitted.items)

    def may_suggest(self, limits: Limits, *, in_mail: bool) -> Mask:
        return may_suggest(
            limits, self.needs, self.history, self.engine.assortment, in_mail=in_mail
        )
