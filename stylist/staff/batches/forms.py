from collections.abc import Iterator
from typing import Any

from django import forms

from catalog.importing.columns import FIELD_LABELS
from catalog.models import Batch, Feed, Term
from catalog.vocabulary import current_lexicon


class ColumnsForm(forms.Form):
    """A choice of column for each field, those with a guess first."""

    def __init__(self, data: Any, *, batch: Batch) -> None:
        super().__init__(data, initial=batch.mapping, label_suffix="")
        self.samples = {header: " · ".join(values) for header, values in batch.samples}
        choices = [("", "Not in this file"), *((header, header) for header in self.samples)]
        for field in sorted(FIELD_LABELS, key=lambda field: not batch.mapping.get(field)):
            self.fields[field] = forms.ChoiceField(
                label=FIELD_LABELS[field], choices=choices, required=False
            )

    def rows(self) -> Iterator[tuple[forms.BoundField, str]]:
        return ((field, self.samples.get(field.value(), "")) for field in self)

    def clean(self) -> None:
        if not any(map(self.cleaned_data.get, ("sku", "name", "product", "photos"))):
            raise forms.ValidationError("Choose the column that holds the SKU or the name.")


class ShopAddressForm(forms.Form):
    website = forms.URLField(
        label="Your shop’s address",
        max_length=200,
        assume_scheme="https",
        widget=forms.TextInput({"placeholder": "shop.example.com", "inputmode": "url"}),
    )


class MergeForm(forms.Form):
    into = forms.CharField(label="Merge it into", widget=forms.TextInput({"list": "values"}))

    def __init__(self, data: Any, *, term: Term) -> None:
        super().__init__(data)
        self.term = term

    def clean_into(self) -> Term:
        attribute, typed = self.term.attribute, self.cleaned_data["into"]
        name = current_lexicon().canonical(attribute, typed)
        if name in (None, self.term.name):
            raise forms.ValidationError(f"Choose another {attribute} from the vocabulary.")
        return Term.objects.get(attribute=attribute, name=name)


class FeedForm(forms.ModelForm):
    url = forms.URLField(
        label="Feed address",
        max_length=2000,
        assume_scheme="https",
        help_text="A Google Merchant feed, or the address of any file that you could upload.",
    )

    class Meta:
        model = Feed
        fields = ["url", "hours", "arrivals", "is_whole_catalogue"]
