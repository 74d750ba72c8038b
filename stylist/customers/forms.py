from django import forms
from django.core.files import File
from django.http import QueryDict

from catalog.uploads.unpacking import MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE
from stylist.customers.models import CustomerUpload
from stylist.customers.uploads import READERS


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
        if file.size > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(UPLOAD_TOO_LARGE)
        return file


class ColumnsForm(forms.Form):
    """A choice of the file's columns for each field."""

    def __init__(self, upload: CustomerUpload, data: QueryDict | None = None) -> None:
        super().__init__(data, initial=upload.mapping)
        self._samples = upload.samples
        choices = [("", "Not in this file"), *((header, header) for header in upload.headers)]
        for field in READERS[upload.kind].FIELDS:
            self.fields[field.name] = forms.ChoiceField(
                label=field.label, choices=choices, required=False
            )

    def with_samples(self) -> list[tuple[forms.BoundField, list[str]]]:
        return [(field, self._samples.get(field.name, [])) for field in self]
