"""Everything that the shop holds about one person: handing it over, and erasing it."""

from django.db import transaction

from stylist.accounts.models import User
from stylist.mail.consent import forget


@transaction.atomic
def delete_account(*, user: User) -> None:
    forget(user=user)
    user.delete()
