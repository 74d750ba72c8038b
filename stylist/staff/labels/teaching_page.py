"""What the teaching page shows of a label."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode

from catalog.labels.learning.classifier import NO, YES
from catalog.labels.learning.questions import FEWEST_TO_MEASURE, Quality
from catalog.labels.learning.words import words_of
from catalog.labels.models import Consultation, Label
from catalog.labels.trained_labels import TrainedLabels
from catalog.models import Garment
from catalog.vision.encoder import why_unavailable
from core.arrays import Indices, Mask
from stylist.storefront.params import ids_in

PAGE_SIZE = 24
MOST_SKIPS = 30
LABELLED, LEFT_OUT, EXAMPLES = "labelled", "left-out", "examples"


@dataclass(frozen=True)
class Card:
    garment: Garment
    verdict: str  # "yes", "no" or ""
    note: str


class TeachingPage:
    """`choices` is the query string, which holds the tab, search, page and skipped questions."""

    fewest_to_measure = FEWEST_TO_MEASURE

    def __init__(self, label: Label, trained: TrainedLabels, choices: QueryDict) -> None:
        self.label, self.trained, self.choices = label, trained, choices
        self.column, self.snapshot = trained.column(label), trained.snapshot
        self.query = choices.get("q", "").replace("\0", "").strip()[:200]
        self.skipped = ids_in(choices.getlist("skip"))
        self.has_endpoint = bool(settings.STYLIST_LLM_URL)
        self.why_no_photos = why_unavailable()

    @cached_property
    def quality(self) -> Quality:
        return self.trained.quality(self.label)

    @cached_property
    def consultation(self) -> Consultation | None:
        return Consultation.objects.filter(label=self.label).first()

    @property
    def rivals(self) -> list[Label]:
        return [label for label in self.trained.labels if label != self.label]

    @property
    def on_sale(self) -> int:
        return int(self.snapshot.on_sale.sum())

    @cached_property
    def question(self) -> Garment | None:
        among = self.snapshot.on_sale & ~np.isin(self.snapshot.ids, self.skipped)
        row = self.trained.question(self.label, among=among)
        return None if row is None else next(iter(self.snapshot.garments([row])), None)

    @cached_property
    def counts(self) -> dict[str, int]:
        return {tab: int(mask.sum()) for tab, mask in self._tabs.items()}

    @cached_property
    def tab(self) -> str:
        """With nothing labelled yet, the nearest misses are the place to find examples."""
        chosen = self.choices.get("tab", "")
        return chosen if chosen in self._tabs else LABELLED if self.counts[LABELLED] else LEFT_OUT

    @property
    def tabs(self) -> list[tuple[str, str, int]]:
        names = ["Labelled" if self.label.is_published else "Would label", "Left out", "Examples"]
        return [(tab, name, self.counts[tab]) for tab, name in zip(self._tabs, names, strict=True)]

    @cached_property
    def page(self) -> Page:
        rows = np.flatnonzero(self._found() if self.query else self._tabs[self.tab])
        margins = self.trained.classifier.ratings.margins[rows, self.column]
        is_refused = self.trained.classifier.verdicts[rows, self.column] == NO
        ranked = rows[np.lexsort((-margins, is_refused))]
        return Paginator(ranked.tolist(), PAGE_SIZE).get_page(self.choices.get("page"))

    @property
    def cards(self) -> list[Card]:
        return self.cards_of(self.snapshot.garments(self.page.object_list))

    def cards_of(self, garments: Sequence[Garment]) -> list[Card]:
        rows: Indices = self.snapshot.rows_of([garment.pk for garment in garments])
        opinions = self.label.opinions.filter(garment__in=garments)
        by_model = set(opinions.values_list("garment", flat=True))
        words = {YES: "yes", NO: "no"}
        return [
            Card(
                garment,
                words.get(self.trained.verdicts[row, self.column], ""),
                self._note(row, has_opinion=garment.pk in by_model),
            )
            for garment, row in zip(garments, rows.tolist(), strict=True)
        ]

    @property
    def address(self) -> str:
        return reverse("staff_label", args=[self.label.pk])

    @property
    def place(self) -> str:
        """The query string that leads back to this view."""
        return self._place(self.skipped)

    @property
    def place_after_skip(self) -> str:
        assert self.question
        return self._place([*self.skipped, self.question.pk][-MOST_SKIPS:])

    def _place(self, skipped: list[int]) -> str:
        kept = {name: self.choices.getlist(name) for name in ("tab", "q", "page")}
        return "?" + urlencode(kept | {"skip": list(map(str, skipped))}, doseq=True)

    @cached_property
    def _tabs(self) -> dict[str, Mask]:
        labelled, on_sale = self.trained.labelled(self.label), self.snapshot.on_sale
        return {
            LABELLED: labelled & on_sale,
            LEFT_OUT: ~labelled & on_sale,
            EXAMPLES: self.trained.verdicts[:, self.column] != 0,
        }

    def _found(self) -> Mask:
        named = Garment.objects.filter(Q(sku=self.query) | Q(name__icontains=self.query))
        has_name = np.isin(self.snapshot.ids, list(named.values_list("pk", flat=True)))
        has_words = self.trained.catalogue.features.words.having(words_of(self.query))
        return (has_name | has_words) & self.snapshot.on_sale

    def _note(self, row: int, *, has_opinion: bool) -> str:
        said = self.trained.verdicts[row]
        if said[self.column]:
            return "You said it fits" if said[self.column] == YES else "You said it does not"
        if (said == YES).any():
            return f"You said {self.trained.labels[int(said.argmax())]}"
        outcome = "Labelled" if self._tabs[LABELLED][row] else "Left out"
        if not self._unsure[row]:
            return outcome
        return f"{outcome} by the language model" if has_opinion else f"{outcome}, unsure"

    @cached_property
    def _unsure(self) -> Mask:
        return self.trained.classifier.ratings.unsure[:, self.column]
