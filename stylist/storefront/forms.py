from decimal import Decimal
from typing import Any

from django import forms
from django.db import transaction

from catalog.snapshot import current_snapshot
from recommender.eligibility import size_choices
from recommender.models import Departments, Gender, Shopper, birth_year_at
from recommender.reason_words import name_things
from recommender.sizes import distinct_sizes
from stylist.customers.consent import Choice, choose_mail, current_choice
from stylist.customers.models import ConsentOrigin
from stylist.storefront.account.forms import age_field


class PreferencesForm(forms.Form):
    departments = forms.ChoiceField(label="I shop", choices=Departments, widget=forms.RadioSelect)
    gender = forms.ChoiceField(choices=Gender, widget=forms.RadioSelect, required=False)
    age = age_field(required=False)
    budget = forms.DecimalField(
        label="The most I would spend on one piece",
        required=False,
        min_value=Decimal(1),
        max_digits=12,
        decimal_places=2,
        help_text="Leave it empty for no limit.",
    )
    mail = forms.ChoiceField(label="Send me", choices=Choice, widget=forms.RadioSelect)

    def __init__(self, data: Any, *, shopper: Shopper) -> None:
        names = ("departments", "gender", "age", "budget")
        initial = {name: getattr(shopper, name) for name in names}
        super().__init__(data, initial=initial | {"mail": current_choice(shopper.user)})
        self.shopper = shopper
        self._sized_items = size_choices(current_snapshot(), shopper)
        # The choice that was on the page is sent back, so a stale tab cannot undo an unsubscribe.
        self.fields["mail"].show_hidden_initial = True
        for item, sizes in self._sized_items.items():
            self.fields[f"sizes_{item}"] = forms.MultipleChoiceField(
                label=name_things("item", item).capitalize(),
                choices=[(size, size) for size in sizes],
                initial=distinct_sizes(shopper.sizes.get(item, [])),
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )

    def size_fields(self) -> list[forms.BoundField]:
        return [self[f"sizes_{item}"] for item in self._sized_items]

    @transaction.atomic
    def save(self) -> None:
        answers, shopper = self.cleaned_data, self.shopper
        shopper.departments, shopper.gender = answers["departments"], answers["gender"]
        shopper.birth_year = answers["age"] and birth_year_at(answers["age"])
        shopper.budget = answers["budget"]
        shopper.sizes = {
            item: sizes for item in self._sized_items if (sizes := answers[f"sizes_{item}"])
        }
        shopper.save(update_fields=["departments", "gender", "birth_year", "budget", "sizes"])
        if "mail" in self.changed_data:
            choose_mail(user=shopper.user, choice=answers["mail"], origin=ConsentOrigin.SETTINGS)
