from django import forms
from django.core.files import File

from catalog.batches.unpack import MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE
from stylist.customers.models import CustomerUpload


class UploadForm(forms.Form):
    kind = forms.ChoiceField(
        label="The file holds",
        choices=CustomerUpload.Kind,
        initial=CustomerUpload.Kind.CUSTOMERS,
        widget=forms.RadioSelect,
    )
    file = forms.FileField(
        help_text="CSV or XLSX: your shop’s or mail tool’s export as it is, or any other table."
    )

    def clean_file(self) -> File:
        file = self.cleaned_data["file"]
        if file.size > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(UPLOAD_TOO_LARGE)
        return file
