"""What may be suggested to a shopper: on sale, within their limits, and not yet judged."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np
from django.db import models
from scipy import sparse

from catalog.attributes import ITEMS, split_values
from catalog.language import Lexicon
from catalog.language.requests import Thing, Value
from catalog.models import DETAILS, PHOTOS, VOCABULARY, WORDS
from catalog.refusals import showing
from catalog.snapshot import Snapshot, current_snapshot, encode_cells
from catalog.vision.models import TAGGER, VECTORS
from core.arrays import Indices, Mask
from core.memory import remember_last
from core.versions import cached_on
from recommender.models import Departments
from recommender.needs import Needs
from recommender.sizes import Match, distinct_sizes, match_size
from recommender.taste.assortment import Assortment
from recommender.taste.history import PASSED, History

Rows = Indices | slice


class Limit(models.TextChoices):
    """Why a list is empty, in the shopper's words."""

    STOCK = "stock", "There is nothing in stock here at the moment."
    DEPARTMENTS = "departments", "There is nothing here in the departments that you shop."
    SIZES = "sizes", "There is nothing here in your sizes."
    BUDGET = "budget", "There is nothing here within your budget."
    RULES = "rules", "Your “never show me” rules hide everything here."
    RATED = "rated", "You have already rated everything here."


def in_departments(snapshot: Snapshot, departments: str) -> Mask:
    """Unisex garments, and those with no gender, are in every department."""
    if departments == Departments.BOTH:
        return np.ones(len(snapshot), bool)
    own, other = ("Female", "Male") if departments == Departments.WOMENSWEAR else ("Male", "Female")
    return snapshot.having("gender", own, "Unisex") | ~snapshot.having("gender", other)


class Limits:
    """Applies shoppers' departments, sizes, budgets and rules to some rows of a snapshot.

    Shoppers with the same limit share its mask.
    """

    def __init__(self, snapshot: Snapshot, lexicon: Lexicon, rows: Rows) -> None:
        self._off_sale = ~snapshot.on_sale[rows]
        # One entry more than the snapshot has rows, so that row -1 has no column either.
        self._column_of = np.full(len(snapshot) + 1, -1)
        self._column_of[:-1][rows] = np.arange(len(self._off_sale))
        self._prices = snapshot.prices[rows]
        self._departments = {
            departments: ~in_departments(snapshot, departments)[rows]
            for departments in Departments.values
        }
        # Caching methods would make a cycle, which keeps old catalogues in memory.
        remember = lru_cache(maxsize=256)
        self._ruled_out = remember(partial(_ruled_out, snapshot, lexicon, rows))
        self._having = remember(partial(_having, snapshot, rows))
        matches = remember(partial(_size_matches, snapshot, rows))
        self._unsized = remember(partial(_in_other_sizes, self._having, matches))

    def each(self, needs: Needs) -> Iterator[tuple[Limit, Mask]]:
        """Every limit that holds for a shopper, with the rows that it hides."""
        yield Limit.DEPARTMENTS, self._departments[needs.departments]
        for item, sizes in needs.sizes.items():
            if sizes:
                yield Limit.SIZES, self._unsized(item, frozenset(sizes))
        if needs.budget is not None:
            yield Limit.BUDGET, self._prices > float(needs.budget)
        for attribute, name in needs.ruled_out:
            yield Limit.RULES, self._ruled_out(attribute, name)

    def within(self, needs: Needs) -> Mask:
        """On sale and hidden by no limit: what may be shown, though it may be judged already."""
        hidden = self._off_sale.copy()
        for _, rows in self.each(needs):
            hidden |= rows
        return ~hidden

    def rule_out(self, allowed: Mask, shoppers: Indices, rows: Indices) -> None:
        """Clear each pair of a position and a snapshot row in `allowed`, (shoppers, our rows)."""
        columns = self._column_of[rows]
        allowed[shoppers[columns >= 0], columns[columns >= 0]] = False


def may_suggest(
    limits: Limits,
    needs: Sequence[Needs],
    history: History,
    assortment: Assortment,
    *,
    in_mail: bool,
) -> Mask:
    """(shoppers, the rows of `limits`). Pages, mail, outfits and the API all ask this.

    Pages may offer garments that were passed over, and other colours of a product that was bought.
    Mail does not.
    """
    allowed = np.array([limits.within(own) for own in needs])
    judged = history if in_mail else history.where((history.verdicts != PASSED) | history.bought)
    limits.rule_out(allowed, judged.shoppers, judged.garments)
    if in_mail:
        limits.rule_out(allowed, *history.bought_products(assortment))
    return allowed


def _having(snapshot: Snapshot, rows: Rows, attribute: str, name: str) -> Mask:
    return snapshot.having(attribute, name)[rows]


def _ruled_out(snapshot: Snapshot, lexicon: Lexicon, rows: Rows, attribute: str, name: str) -> Mask:
    # A renamed or merged value lives on as a synonym, so the rule follows it.
    current = lexicon.canonical(attribute, name) or name
    values = tuple(Value(attribute, spelling) for spelling in dict.fromkeys((name, current)))
    return np.isin(snapshot.ids[rows], _ids_showing()(Thing(name, values)))


@cached_on(WORDS, DETAILS, PHOTOS, VECTORS, TAGGER, VOCABULARY)
def _ids_showing() -> Callable[[Thing], Indices]:
    """Its answers outlast changes of stock."""
    snapshot = current_snapshot()
    return lru_cache(maxsize=256)(lambda thing: snapshot.ids[showing(thing, snapshot)])


def _size_matches(snapshot: Snapshot, rows: Rows, size: str) -> Indices:
    """A garment matches as well as the best of its sizes does."""
    labels, in_lists = _size_labels(snapshot.size_lists)
    matches = np.array([match_size(size, [label]) for label in labels], np.int8)
    best = np.zeros(len(snapshot.size_lists), np.int8)
    np.maximum.at(best, in_lists.row, matches[in_lists.col])
    return best[snapshot.size_list_of[rows]]


@remember_last
def _size_labels(size_lists: tuple[str, ...]) -> tuple[list[str], sparse.coo_array]:
    """A shop has thousands of lists of sizes in stock, but few sizes."""
    labels, in_lists = encode_cells(size_lists)
    return labels, in_lists.tocoo()


def _in_other_sizes(
    having: Callable[[str, str], Mask],
    matches: Callable[[str], Indices],
    item: str,
    sizes: frozenset[str],
) -> Mask:
    best = np.max([matches(size) for size in sizes], axis=0)
    return having("item", item) & (best == Match.OTHER_SIZES.value)


def size_choices(snapshot: Snapshot, needs: Needs) -> dict[str, list[str]]:
    """For each kind of item that has sizes: those on sale to the shopper, and their own."""
    offered = snapshot.on_sale & in_departments(snapshot, needs.departments)
    choices = {}
    for item in ITEMS:
        lists = np.unique(snapshot.size_list_of[offered & snapshot.having("item", item)])
        labels = {label for index in lists for label in split_values(snapshot.size_lists[index])}
        if sizes := distinct_sizes([*labels, *needs.sizes.get(item, [])]):
            choices[item] = sizes
    return choices
