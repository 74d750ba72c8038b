from typing import Any

from django import forms

from catalog.models import Feed, Term
from catalog.vocabulary import current_lexicon
from core.tables.records import ENCODINGS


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

    encoding = forms.ChoiceField(
        label="Read its text as",
        choices=[("", "Whatever it seems to be"), *ENCODINGS.items()],
        required=False,
        help_text="Choose one if accented letters come out wrong. XML names its own.",
    )

    class Meta:
        model = Feed
        fields = ["url", "hours", "arrivals", "is_whole_catalogue", "encoding"]
