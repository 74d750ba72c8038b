"""Becoming a shopper, and leaving. Each changes an account and its consent together."""

from django.db import transaction

from recommender.models import Departments, Shopper, birth_year_at
from stylist.accounts.models import User
from stylist.accounts.personal_data import erase_account
from stylist.customers.consent import choose_mail, forget
from stylist.customers.models import ConsentOrigin


@transaction.atomic
def describe_shopper(*, user: User, gender: str, age: int, mail: str) -> None:
    Shopper.objects.update_or_create(
        user=user,
        defaults={
            "gender": gender,
            "birth_year": birth_year_at(age),
            "departments": Departments.preset_for(gender),
        },
    )
    choose_mail(user=user, choice=mail, origin=ConsentOrigin.SIGNUP)


@transaction.atomic
def delete_account(*, user: User) -> None:
    forget(user=user)
    erase_account(user=user)
