"""How staff say how a table is to be read: its columns and its encoding."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from core.tables.columns import Field
from core.tables.problems import Question
from core.tables.records import ENCODINGS


class ColumnsForm(forms.Form):
    """A choice of the file's columns for each field, with any questions first."""

    template_name = "staff/parts/columns_form.html"

    def __init__(
        self,
        data: QueryDict | None,
        *,
        fields: Sequence[Field],
        mapping: dict[str, str],
        samples: Mapping[str, list[str]],
        questions: Iterable[Sequence[Any]] = (),
        folds_unused: bool = False,
    ) -> None:
        """`samples` has an entry for each header, with the values that may be shown of it.

        `questions` may be as they come back from JSON. The form is valid once all are answered.
        """
        super().__init__(data, initial=mapping, label_suffix="")
        self.questions = {question[0]: Question(*question) for question in questions}
        self._folds = folds_unused
        self.samples = {header: " · ".join(values) for header, values in samples.items()}
        choices = [("", "Not in this file"), *((header, header) for header in samples)]
        for field in sorted(fields, key=lambda field: not mapping.get(field.name)):
            self.fields[field.name] = forms.ChoiceField(
                label=field.label, choices=choices, required=False
            )

    def rows(self) -> Iterator[tuple[forms.BoundField, str]]:
        unasked = (field for field in self if field.name not in self.questions)
        return ((field, self.samples.get(field.value(), "")) for field in unasked)

    def used_rows(self) -> list[tuple[forms.BoundField, str]]:
        return [row for row in self.rows() if row[0].value() or not self._folds]

    def folded_rows(self) -> list[tuple[forms.BoundField, str]]:
        return [row for row in self.rows() if self._folds and not row[0].value()]

    def asked(self) -> Iterator[tuple[Question, list[tuple[str, str]]]]:
        """Each question, with its doubtful columns and their samples."""
        for question in self.questions.values():
            yield question, [(header, self.samples.get(header, "")) for header in question.doubtful]

    def clean(self) -> None:
        if self.questions.keys() - self.data.keys():
            raise forms.ValidationError("Answer each question first.")

    @property
    def choices_made(self) -> dict[str, str]:
        """What staff answered or changed. A guess that they left alone settles no question."""
        return {name: self.cleaned_data[name] for name in (*self.changed_data, *self.questions)}


class EncodingForm(forms.Form):
    template_name = "staff/parts/encoding_form.html"

    encoding = forms.ChoiceField(
        label="If accented letters look wrong, read the text as", choices=ENCODINGS
    )
