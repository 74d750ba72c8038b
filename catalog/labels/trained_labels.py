"""One label, or one group of them, trained on the catalogue as it stands. Nothing here writes."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from catalog.labels.catalogue_features import CatalogueFeatures, current_catalogue
from catalog.labels.learning.classifier import NO, YES, Classifier, Ratings
from catalog.labels.learning.descriptions import own_words
from catalog.labels.learning.meaning import Meaning, match_meanings
from catalog.labels.learning.questions import Quality, least_sure, measure, next_question
from catalog.labels.models import Label, LabelExample, Opinion
from catalog.snapshot import Snapshot
from core.arrays import Floats, Indices, Mask


class TrainedLabels:
    def __init__(self, labels: Sequence[Label], catalogue: CatalogueFeatures) -> None:
        self.labels, self.catalogue, self.snapshot = labels, catalogue, catalogue.snapshot

    @classmethod
    def of(cls, label: Label) -> "TrainedLabels":
        return cls(label.with_its_group(), current_catalogue())

    @cached_property
    def verdicts(self) -> NDArray[np.int8]:
        """Garments x labels. Where staff said yes to two labels of a group, the later counts."""
        return _read_judgements(LabelExample, self.labels, self.snapshot)

    @cached_property
    def meanings(self) -> list[Meaning]:
        read = self.catalogue.meaning
        return [read(label.name, label.description, label.written) for label in self.labels]

    @cached_property
    def classifier(self) -> Classifier:
        features = self.catalogue.features
        return Classifier(features, match_meanings(features, self.meanings), self.verdicts)

    @cached_property
    def decided(self) -> Ratings:
        return self.classifier.decide(_read_judgements(Opinion, self.labels, self.snapshot))

    def column(self, label: Label) -> int:
        return self.labels.index(label)

    def labelled(self, label: Label) -> Mask:
        applies = self.decided.applies(only_where_confident=label.only_where_confident)
        return applies[:, self.column(label)]

    def examples(self, label: Label) -> tuple[Indices, Indices]:
        """The rows that fit, and those that do not or that fit another label of the group."""
        said = self.verdicts[:, self.column(label)]
        has_one = (self.verdicts == YES).any(axis=1)
        return np.flatnonzero(said == YES), np.flatnonzero((said == NO) | has_one & (said != YES))

    def question(self, label: Label, *, among: Mask) -> int | None:
        """The row to ask staff about next."""
        return next_question(self.classifier, column=self.column(label), among=among)

    def unsure(self, label: Label) -> Indices:
        """Rows on sale that staff have not judged and the classifier is unsure of."""
        column = self.column(label)
        among = self.snapshot.on_sale & self.classifier.ratings.unsure[:, column]
        return least_sure(self.classifier, column=column, among=among)

    def quality(self, label: Label) -> Quality:
        """Cross-validated. Sentences written from the examples would give them away, so are cut."""
        meanings = [
            self.catalogue.meaning(each.name, own_words(each.description, each.written))
            for each in self.labels
        ]
        ratings = self.classifier.cross_validate(match_meanings(self.catalogue.features, meanings))
        guesses = ratings.applies(only_where_confident=label.only_where_confident)
        verdicts, column = self.classifier.verdicts[self.classifier.rows], self.column(label)
        return measure(verdicts[:, column], guesses[:, column])

    def rate_photos(self, photos: Floats) -> Ratings:
        appearance = self.catalogue.features.appearance.space.place(photos)
        directions = np.array([meaning.direction for meaning in self.meanings])
        return self.classifier.rate_photos(appearance, appearance.match(directions))


def _read_judgements(
    model: type[LabelExample | Opinion], labels: Sequence[Label], snapshot: Snapshot
) -> NDArray[np.int8]:
    columns = {label.pk: column for column, label in enumerate(labels)}
    found = model.objects.filter(label__in=columns).order_by("at", "pk")
    given = list(found.values_list("garment", "label", "applies"))
    rows = snapshot.rows_of([garment for garment, _, _ in given]).tolist()
    matrix = np.zeros((len(snapshot), len(labels)), np.int8)
    accepted: dict[int, int] = {}
    for row, (_, label, applies) in zip(rows, given, strict=True):
        if row < 0:
            continue
        if applies:
            accepted[row] = columns[label]
        else:
            matrix[row, columns[label]] = NO
    matrix[list(accepted), list(accepted.values())] = YES
    return matrix
