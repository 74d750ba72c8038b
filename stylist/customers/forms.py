from typing import Any

from django import forms
from django.core.files import File

from stylist.customers.models import CustomerUpload
from stylist.customers.uploads import READERS

_MAX_BYTES = 2 * 1024**3


class UploadForm(forms.Form):
    kind = forms.ChoiceField(
        label="The file holds",
        choices=CustomerUpload.Kind,
        initial=CustomerUpload.Kind.CUSTOMERS,
        widget=forms.RadioSelect,
    )
    file = forms.FileField(help_text="CSV or XLSX: Shopify’s export as it is, or any other table.")

    def clean_file(self) -> File:
        file = self.cleaned_data["file"]
        if file.size > _MAX_BYTES:
            raise forms.ValidationError("The file is larger than 2 GB. Split it into parts.")
        return file


class ColumnsForm(forms.Form):
    """A choice of the file's columns for each field."""

    def __init__(self, upload: CustomerUpload, *args: Any) -> None:
        super().__init__(*args, initial=upload.mapping)
        self._samples = upload.samples
        choices = [("", "Not in this file"), *((header, header) for header in upload.headers)]
        for field in READERS[upload.kind].FIELDS:
            self.fields[field.name] = forms.ChoiceField(
                label=field.label, choices=choices, required=False
            )

    def with_samples(self) -> list[tuple[forms.BoundField, list[str]]]:
        return [(field, self._samples.get(field.name, [])) for field in self]
