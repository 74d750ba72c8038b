from typing import Any

from django import forms

from catalog.models import Garment
from recommender.models import PhotoLike, Shopper
from recommender.outfits.dressing.kinds import Slot
from recommender.outfits.models import MOST_PIECES, PROMPT_LENGTH

MOST_SEEN = 60


class GarmentsField(forms.ModelMultipleChoiceField):
    def __init__(self, *, most: int, required: bool = False) -> None:
        super().__init__(Garment.objects.visible(), required=required)
        self.most = most

    def clean(self, value: Any) -> Any:
        if len(value or ()) > self.most:
            raise forms.ValidationError(f"Choose no more than {self.most} garments.")
        return super().clean(value)


class IdsField(forms.Field):
    """Garment ids that are only looked up in the snapshot, and so need no query."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        one = forms.IntegerField(min_value=1, max_value=2**62)
        return [one.clean(text) for text in (value or [])[-MOST_SEEN:]]


class RequestForm(forms.Form):
    """What a shopper asks for: words, and perhaps one garment to build around."""

    prompt = forms.CharField(max_length=PROMPT_LENGTH, required=False)
    around = forms.ModelChoiceField(Garment.objects.visible(), required=False)
    own = forms.ModelChoiceField(PhotoLike.objects.none(), required=False)

    def __init__(self, shopper: Shopper, data: Any) -> None:
        super().__init__(data)
        own = shopper.photo_likes.select_related("photo").exclude(photo=None)
        self.fields["own"].queryset = own  # type: ignore[attr-defined]


class OutfitForm(RequestForm):
    """An outfit as its page holds it, and the one button that was pressed."""

    number = forms.IntegerField(min_value=1)
    piece = GarmentsField(most=MOST_PIECES + len(Slot), required=True)
    missing = forms.TypedMultipleChoiceField(
        choices=[(slot.value, slot.name) for slot in Slot],
        coerce=lambda value: Slot(int(value)),
        required=False,
    )
    keep = IdsField(required=False)
    seen = IdsField(required=False)
    swap = forms.IntegerField(min_value=1, max_value=2**62, required=False)
    action = forms.ChoiceField(
        choices=[
            (name, name)
            for name in ("restyle", "save", "unsave", "like", "dislike", "undo", "refresh")
        ],
        required=False,
    )
