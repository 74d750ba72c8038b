from django import forms

from catalog.labels.models import LONGEST_DESCRIPTION, Label
from catalog.models import Garment
from core.forms import ParagraphsField


class NewLabelForm(forms.ModelForm):
    class Meta:
        model = Label
        fields = ["name", "description"]
        field_classes = {"description": ParagraphsField}
        labels = {"description": "What is it like? (optional)"}
        widgets = {
            "name": forms.TextInput({"placeholder": "Coastal", "autocomplete": "off"}),
            "description": forms.Textarea(
                {"rows": 3, "placeholder": "Breezy linen and stripes in blue and white. No black."}
            ),
        }


class SettingsForm(forms.ModelForm):
    class Meta:
        model = Label
        fields = ["name", "group", "only_where_confident"]
        labels = {"only_where_confident": "Show it to shoppers only where it is confident"}
        help_texts = {
            "group": "Labels in one group exclude each other, as the three weathers do."
            " Leave it blank for a label that can sit beside any other."
        }
        widgets = {"group": forms.TextInput({"list": "groups", "autocomplete": "off"})}


class DescriptionForm(forms.Form):
    description = ParagraphsField(required=False, max_length=LONGEST_DESCRIPTION)


class VerdictForm(forms.Form):
    garment = forms.ModelChoiceField(Garment.objects.all())
    verdict = forms.ChoiceField(
        choices=[(v, v) for v in ("yes", "no", "undo", "none", "undo-none")]
    )
