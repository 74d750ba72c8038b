"""How staff say how a table is to be read: its columns and its encoding."""

from collections.abc import Iterator, Mapping, Sequence

from django import forms
from django.http import QueryDict

from core.tables.columns import Field
from core.tables.records import ENCODINGS


class ColumnsForm(forms.Form):
    """A choice of the file's columns for each field, those with a guess first."""

    template_name = "staff/parts/columns_form.html"

    def __init__(
        self,
        data: QueryDict | None,
        *,
        fields: Sequence[Field],
        mapping: dict[str, str],
        samples: Mapping[str, list[str]],
    ) -> None:
        """`samples` has an entry for each header, with the values that may be shown of it."""
        super().__init__(data, initial=mapping, label_suffix="")
        self.samples = {header: " · ".join(values) for header, values in samples.items()}
        choices = [("", "Not in this file"), *((header, header) for header in samples)]
        for field in sorted(fields, key=lambda field: not mapping.get(field.name)):
            self.fields[field.name] = forms.ChoiceField(
                label=field.label, choices=choices, required=False
            )

    def rows(self) -> Iterator[tuple[forms.BoundField, str]]:
        return ((field, self.samples.get(field.value(), "")) for field in self)


class EncodingForm(forms.Form):
    template_name = "staff/parts/encoding_form.html"

    encoding = forms.ChoiceField(
        label="If accented letters look wrong, read the text as", choices=ENCODINGS
    )
