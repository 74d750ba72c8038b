from typing import Any

from django import forms

from recommender.eligibility import size_choices
from recommender.needs import Sizes
from recommender.visitors import Visitor
from stylist.storefront.forms import size_field

MOST_SIZES = 60  # They must fit in the visitor's cookie.


class SizesForm(forms.Form):
    """A field for each kind of item that the shop sells to them in sizes, so there may be none."""

    def __init__(self, data: Any, *, visitor: Visitor) -> None:
        super().__init__(data)
        taste = visitor.taste()
        for item, sizes in size_choices(taste.snapshot, taste.needs).items():
            self.fields[item] = size_field(item, sizes, own=visitor.sizes.get(item), bought=[])

    def clean(self) -> Sizes:
        chosen = {item: sizes for item, sizes in self.cleaned_data.items() if sizes}
        if sum(map(len, chosen.values())) > MOST_SIZES:
            raise forms.ValidationError(
                f"Tick at most {MOST_SIZES} sizes. Where you tick none, we show you every size."
            )
        return chosen
