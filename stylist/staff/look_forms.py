from typing import Any

from django import forms

from catalog.attributes import ITEMS
from recommender.outfits.models import MOST_PIECES
from stylist.storefront.outfits.forms import GarmentsField

MAX_FILE_BYTES = 20_000_000


class LooksFileForm(forms.Form):
    file = forms.FileField(
        label="A file of looks",
        help_text="CSV or XLSX with the columns look and sku: one row for each garment of a look.",
    )

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > MAX_FILE_BYTES:
            raise forms.ValidationError(f"The file is larger than {MAX_FILE_BYTES // 10**6} MB.")
        return self.cleaned_data["file"]


class LookForm(forms.Form):
    """A look in the making, and the search for its next garment."""

    name = forms.CharField(max_length=100, required=False)
    piece = GarmentsField(most=MOST_PIECES)
    q = forms.CharField(max_length=100, required=False)
    item = forms.ChoiceField(choices=[("", "All"), *zip(ITEMS, ITEMS, strict=True)], required=False)
