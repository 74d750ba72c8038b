"""What the teaching page shows of a lesson."""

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
from numpy.typing import NDArray

from catalog.models import Garment
from catalog.vision.encoder import why_unavailable
from catalog.vision.labels.learning.classifier import NO, YES
from catalog.vision.labels.learning.features import Rows
from catalog.vision.labels.learning.reviewing import FEWEST_TO_MEASURE, Quality
from catalog.vision.labels.learning.words import words_of
from catalog.vision.labels.lesson import Lesson
from catalog.vision.labels.models import Consultation, Label

A_PAGE = 24
MOST_SKIPS = 30
LABELLED, LEFT_OUT, EXAMPLES = "labelled", "left-out", "examples"


@dataclass(frozen=True)
class Card:
    garment: Garment
    verdict: str  # "yes", "no" or ""
    note: str


class Workbench:
    """`choices` is the query string, which holds the tab, search, page and skipped questions."""

    fewest_to_measure = FEWEST_TO_MEASURE

    def __init__(self, label: Label, lesson: Lesson, choices: QueryDict) -> None:
        self.label, self.lesson, self.choices = label, lesson, choices
        self.column, self.snapshot = lesson.column(label), lesson.snapshot
        self.query = choices.get("q", "").replace("\0", "").strip()[:200]
        self.skipped = [
            int(pk) for pk in choices.getlist("skip") if pk.isdecimal() and len(pk) < 18
        ]
        self.has_endpoint = bool(settings.STYLIST_LLM_URL)
        self.why_no_photos = why_unavailable()

    @cached_property
    def quality(self) -> Quality:
        return self.lesson.quality(self.label)

    @cached_property
    def consultation(self) -> Consultation | None:
        return Consultation.objects.filter(label=self.label).first()

    @property
    def rivals(self) -> list[Label]:
        return [label for label in self.lesson.labels if label != self.label]

    @property
    def on_sale(self) -> int:
        return int(self.snapshot.on_sale.sum())

    @cached_property
    def question(self) -> Garment | None:
        among = self.snapshot.on_sale & ~np.isin(self.snapshot.ids, self.skipped)
        row = self.lesson.question(self.label, among=among)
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
        margins = self.lesson.classifier.ratings.margins[rows, self.column]
        is_refused = self.lesson.classifier.verdicts[rows, self.column] == NO
        ranked = rows[np.lexsort((-margins, is_refused))]
        return Paginator(ranked.tolist(), A_PAGE).get_page(self.choices.get("page"))

    @property
    def cards(self) -> list[Card]:
        return self.cards_of(self.snapshot.garments(self.page.object_list))

    def cards_of(self, garments: Sequence[Garment]) -> list[Card]:
        rows: Rows = self.snapshot.rows_of([garment.pk for garment in garments])
        opinions = self.label.opinions.filter(garment__in=garments)
        by_model = set(opinions.values_list("garment", flat=True))
        words = {YES: "yes", NO: "no"}
        return [
            Card(
                garment,
                words.get(self.lesson.verdicts[row, self.column], ""),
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
    def _tabs(self) -> dict[str, NDArray[np.bool_]]:
        labelled, on_sale = self.lesson.labelled(self.label), self.snapshot.on_sale
        return {
            LABELLED: labelled & on_sale,
            LEFT_OUT: ~labelled & on_sale,
            EXAMPLES: self.lesson.verdicts[:, self.column] != 0,
        }

    def _found(self) -> NDArray[np.bool_]:
        named = Garment.objects.filter(Q(sku=self.query) | Q(name__icontains=self.query))
        has_name = np.isin(self.snapshot.ids, list(named.values_list("pk", flat=True)))
        has_words = self.lesson.catalogue.features.words.having(words_of(self.query))
        return (has_name | has_words) & self.snapshot.on_sale

    def _note(self, row: int, *, has_opinion: bool) -> str:
        said = self.lesson.verdicts[row]
        if said[self.column]:
            return "You said it fits" if said[self.column] == YES else "You said it does not"
        if (said == YES).any():
            return f"You said {self.lesson.labels[int(said.argmax())]}"
        outcome = "Labelled" if self._tabs[LABELLED][row] else "Left out"
        if not self._unsure[row]:
            return outcome
        return f"{outcome} by the language model" if has_opinion else f"{outcome}, unsure"

    @cached_property
    def _unsure(self) -> NDArray[np.bool_]:
        return self.lesson.classifier.ratings.unsure[:, self.column]
