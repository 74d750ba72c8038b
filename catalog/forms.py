from copy import copy
from typing import Any

from django import forms

from catalog.models import Term
from catalog.vocabulary import check_term, edit_term


class LinesField(forms.CharField):
    """A list of words or phrases, typed one on a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [
            " ".join(line.split()) for line in super().clean(value).splitlines() if line.strip()
        ]


class TermForm(forms.ModelForm):
    """Serves both the vocabulary page and the admin."""

    name = forms.CharField(help_text="A new name shows on every garment that has this value.")
    synonyms = LinesField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One on a line. A file or a description that uses one gets this value.",
    )

    class Meta:
        model = Term
        fields = ["name", "synonyms"]

    def clean(self) -> None:
        # Django writes the new name on the instance before saving; a rename needs the old one.
        self.term = copy(self.instance)
        self.term.attribute = self.cleaned_data.get("attribute", self.term.attribute)
        if not self.errors:
            check_term(term=self.term, **self._words())

    def apply(self) -> Term:
        edit_term(term=self.term, **self._words())
        return self.term

    def _words(self) -> dict[str, Any]:
        return {field: self.cleaned_data[field] for field in ("name", "synonyms")}
