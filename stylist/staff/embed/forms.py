from django import forms

from catalog.models import Garment
from stylist.api.customer_proofs import shopper_at
from stylist.api.garment_codes import find_garment
from stylist.api.models import ApiKey
from stylist.api.origins import origin_of


class PreviewForm(forms.Form):
    garment = forms.CharField(label="Sku or handle", required=False)
    customer = forms.EmailField(label="As this customer, or else as a guest", required=False)

    def clean_garment(self) -> Garment | None:
        if not (code := self.cleaned_data["garment"]):
            # A top has a look and others like it, if anything has.
            newest = Garment.objects.on_sale().order_by("-pk")
            return newest.filter(item="Top").exclude(photos=[]).first() or newest.first()
        if garment := find_garment(code):
            return garment
        raise forms.ValidationError("No published garment has that sku or handle.")

    def clean_customer(self) -> str:
        email = self.cleaned_data["customer"]
        if email and not shopper_at(email):
            raise forms.ValidationError("No shopper has that address.")
        return email


class OriginsForm(forms.Form):
    others = forms.CharField(
        label="Other addresses of your shop",
        required=False,
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
        help_text="One a line, such as a second domain or a test site.",
    )

    def clean_others(self) -> list[str]:
        origins = []
        for address in self.cleaned_data["others"].replace(",", " ").split():
            try:
                origins.append(origin_of(forms.URLField().clean(address)))
            except (forms.ValidationError, ValueError) as error:
                raise forms.ValidationError(f"“{address}” is not a web address.") from error
        return list(dict.fromkeys(origins))


class KeyForm(forms.ModelForm):
    class Meta:
        model = ApiKey
        fields = ["name"]
