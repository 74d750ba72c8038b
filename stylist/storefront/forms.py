from decimal import Decimal
from typing import Any

from django import forms
from django.db import transaction

from recommender.eligibility import size_choices
from recommender.models import Departments, Gender, Shopper, birth_year_at
from recommender.reasons.words import name_things
from recommender.sizes import distinct_sizes
from recommender.suggestions import taste_of
from stylist.customers.consent import Choice, choose_mail, current_choice
from stylist.customers.models import ConsentOrigin
from stylist.storefront.account.forms import age_field

ANY_SIZE = "any"
_DEPARTMENTS_NOW: dict[str, str] = {
    Departments.WOMENSWEAR: "For now we show you womenswear.",
    Departments.MENSWEAR: "For now we show you menswear.",
    Departments.BOTH: "For now we show you both womenswear and menswear.",
}


class PreferencesForm(forms.Form):
    departments = forms.ChoiceField(
        label="I shop",
        choices=[("", "Go by what I buy and like"), *Departments.choices],
        widget=forms.RadioSelect,
        required=False,
    )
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
        taste = taste_of(shopper)
        self._sized_items = size_choices(taste.snapshot, taste.needs)
        if not shopper.departments:
            self.fields["departments"].help_text = _DEPARTMENTS_NOW[taste.needs.departments]
        # The choice that was on the page is sent back, so a stale tab cannot undo an unsubscribe.
        self.fields["mail"].show_hidden_initial = True
        bought = taste.sizes_bought
        for item, sizes in self._sized_items.items():
            own = shopper.sizes.get(item)
            self.fields[f"sizes_{item}"] = size_field(item, sizes, own, bought.get(item, []))

    def size_fields(self) -> list[forms.BoundField]:
        return [self[f"sizes_{item}"] for item in self._sized_items]

    @transaction.atomic
    def save(self) -> None:
        answers, shopper = self.cleaned_data, self.shopper
        shopper.departments, shopper.gender = answers["departments"], answers["gender"]
        shopper.birth_year = answers["age"] and birth_year_at(answers["age"])
        shopper.budget = answers["budget"]
        shopper.sizes = {
            item: [size for size in sizes if size != ANY_SIZE]
            for item in self._sized_items
            if (sizes := answers[f"sizes_{item}"])
        }
        shopper.save(update_fields=["departments", "gender", "birth_year", "budget", "sizes"])
        if "mail" in self.changed_data:
            choose_mail(user=shopper.user, choice=answers["mail"], origin=ConsentOrigin.SETTINGS)


def size_field(
    item: str, sizes: list[str], own: list[str] | None, bought: list[str]
) -> forms.Field:
    """Sizes from orders are told and not ticked, or saving the page would make them a choice."""
    choices = [(size, size) for size in sizes]
    if bought or own == []:
        choices.append((ANY_SIZE, "Any size"))
    from_orders = " or ".join(distinct_sizes(bought))
    return forms.MultipleChoiceField(
        label=name_things("item", item).capitalize(),
        choices=choices,
        initial=[ANY_SIZE] if own == [] else distinct_sizes(own or []),
        help_text=from_orders
        and f"From your orders: {from_orders}. We go by that unless you tick something.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
