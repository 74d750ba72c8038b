from copy import deepcopy
from typing import Any

from django import forms
from django.http import QueryDict

from catalog.models import Feed
from stylist.customers.models import Subscription
from stylist.staff.mail.import_form import ImportMailForm
from stylist.stores.keys import Keys
from stylist.stores.models import Store

_LABELS: dict[str, dict[str, str]] = {
    Store.Platform.SHOPIFY: {
        "address": "Address ending in myshopify.com",
        "key": "Client ID",
        "secret": "Client secret",
    },
    Store.Platform.WOOCOMMERCE: {
        "address": "Your shop’s address",
        "key": "Consumer key",
        "secret": "Consumer secret",
    },
}


def _key_field() -> forms.RegexField:
    """A password input is never filled in again, not even beside an error."""
    return forms.RegexField(
        r"^[!-~]+\Z",
        max_length=500,
        strip=True,
        error_messages={"invalid": "Paste it just as the store shows it, with nothing around it."},
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class KeysForm(forms.Form):
    key = _key_field()
    secret = _key_field()

    def __init__(self, data: QueryDict | None, *, platform: str) -> None:
        super().__init__(data)
        for name, field in self.fields.items():
            field.label = _LABELS[platform][name]

    @property
    def keys(self) -> Keys:
        return Keys(self.cleaned_data["key"], self.cleaned_data["secret"])


class ConnectForm(KeysForm):
    address = forms.CharField(
        max_length=500, widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none"})
    )
    field_order = ["address"]


class ChoicesForm(forms.Form):
    arrivals = forms.ChoiceField(
        label="New garments",
        choices=Feed.Arrivals,
        widget=forms.RadioSelect,
        help_text="Nobody is notified of those that the first reading brings.",
    )
    picks = forms.ChoiceField(
        label="When do the store’s subscribers start getting picks by mail?",
        choices=[("not_yet", "Not yet"), ("at_once", "At once")],
        widget=forms.RadioSelect,
        help_text=(
            "This is for each one whom the store subscribes from now on. Anyone who signs in starts"
            " then, and you can start those who wait on the Mail page."
        ),
    )
    writes_consent = forms.BooleanField(
        label="Write sign-ups and unsubscribes back to the store",
        required=False,
        help_text="Earlier ones too. Someone who signs up here is added to the store’s customers.",
    )

    def __init__(self, data: QueryDict | None, *, store: Store) -> None:
        is_waiting = store.picks_from or not store.is_confirmed
        initial = {
            "arrivals": store.arrivals,
            "picks": "not_yet" if is_waiting else "at_once",
            "writes_consent": store.writes_consent,
        }
        super().__init__(data, initial=initial)
        if not store.can_write_consent:
            del self.fields["writes_consent"]
        if store.platform == Store.Platform.WOOCOMMERCE:  # It subscribes nobody.
            del self.fields["picks"]

    @property
    def choices(self) -> dict[str, Any]:
        """As the store's fields."""
        answers = self.cleaned_data
        return {
            "arrivals": answers["arrivals"],
            "picks_from": None if answers.get("picks") == "at_once" else Subscription.NO_DAY_SET,
            "writes_consent": answers.get("writes_consent", False),
        }


class ConfirmForm(ChoicesForm):
    ramp_days = deepcopy(ImportMailForm.base_fields["ramp_days"])
    stop_feed = forms.BooleanField(
        label="Stop reading the stock feed",
        initial=True,
        required=False,
        help_text="Its prices and stock would be older than the store’s, and would overwrite them.",
    )

    def __init__(self, data: QueryDict | None, *, store: Store) -> None:
        super().__init__(data, store=store)
        if "picks" not in self.fields:
            del self.fields["ramp_days"]
        if not Feed.objects.exists():
            del self.fields["stop_feed"]
