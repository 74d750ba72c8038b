"""An edit in the making: it starts from the model's picks, and an assistant changes it."""

from collections.abc import Iterable

import numpy as np

from catalog.models import Garment
from catalog.search.by_words import search_by_words
from catalog.search.ranks import Viewer
from core.arrays import Mask
from recommender.models import Shopper, Verdict
from recommender.suggestions import Suggestion, taste_of
from stylist.accounts.models import User
from stylist.mail.edits import MOST_PIECES
from stylist.mail.ever_mailed import ever_mailed

FIRST_PIECES = 6
CHOICES = 12


class EditDraft:
    """It holds only garments that are in stock, within the customer's limits and not disliked."""

    def __init__(
        self, customer: User, ids: Iterable[int] = (), set_aside: Iterable[int] = ()
    ) -> None:
        self.customer = customer
        self.taste = taste_of(getattr(customer, "shopper", None) or Shopper(pk=customer.pk))
        self.snapshot = self.taste.snapshot
        disliked = [
            pk for pk, verdict in self.taste.verdicts.items() if verdict == Verdict.DISLIKED
        ]
        self.offered = self.snapshot.on_sale & self.taste.within_choices & ~self._among(disliked)
        self.set_aside = list(set_aside)  # swapped out or removed, and not picked again
        self.ids: list[int] = []
        self.has_run_out = False
        for pk in ids:
            self.add(pk)

    @property
    def is_full(self) -> bool:
        return len(self.ids) >= MOST_PIECES

    def start(self) -> None:
        for suggestion in self._best(FIRST_PIECES):
            self.add(suggestion.garment.pk)

    def add(self, garment_id: int) -> None:
        [row] = self.snapshot.rows_of([garment_id])
        if row >= 0 and self.offered[row] and garment_id not in self.ids and not self.is_full:
            self.ids.append(garment_id)

    def remove(self, garment_id: int) -> None:
        if garment_id in self.ids:
            self.ids.remove(garment_id)
            self.set_aside.append(garment_id)

    def lead_with(self, garment_id: int) -> None:
        self.ids.sort(key=lambda pk: pk != garment_id)

    def swap(self, garment_id: int) -> None:
        """For the next best of the same kind of item, or else of any. It stays if there is none."""
        if garment_id not in self.ids:
            return
        item = Garment.objects.get(pk=garment_id).item
        if best := self._best(1, self.snapshot.having("item", item)) or self._best(1):
            self.ids[self.ids.index(garment_id)] = best[0].garment.pk
            self.set_aside.append(garment_id)
        self.has_run_out = not best

    def pieces(self) -> list[Suggestion]:
        return self.taste.with_reasons(self.snapshot.rows_of(self.ids))

    def choices(self, words: str) -> list[Garment]:
        """What could be added: a sku or a search's results, or with no words the next best."""
        if not words:
            return [suggestion.garment for suggestion in self._best(CHOICES)]
        shown = self.offered & ~self._among(self.ids)
        by_sku = Garment.objects.filter(sku__iexact=words).values_list("pk", flat=True)
        if len(rows := np.flatnonzero(shown & self._among(by_sku))):
            return self.snapshot.garments(rows)
        viewer = Viewer(self.snapshot, shown, self.taste.scores)
        return search_by_words(text=words, count=CHOICES, viewer=viewer).garments

    def _best(self, count: int, among: Mask | None = None) -> list[Suggestion]:
        """What they have never been mailed comes first."""
        products = self.snapshot.products
        left = ~np.isin(products, products[self._among(self.ids)]) & ~self._among(self.set_aside)
        left = left if among is None else left & among
        mailed = self._among(pk for _, pk in ever_mailed([self.customer.pk]))
        best = self.taste.suggest(count, among=left & ~mailed)
        return best + self.taste.suggest(count - len(best), among=left & mailed)

    def _among(self, garment_ids: Iterable[int]) -> Mask:
        return np.isin(self.snapshot.ids, list(garment_ids))
