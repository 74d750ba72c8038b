import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from stylist.accounts.staff_logins import create_staff
from stylist.management.base import ShopCommand


class Command(ShopCommand):
    help = "Make a verified staff login and print its password. Run it again for a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **_: Any) -> None:
        password = secrets.token_urlsafe(12)
        try:
            user = create_staff(email=email, password=password)
        except ValidationError as error:
            raise CommandError(f"{email}: {' '.join(error.messages)}") from error
        self.say(f"{user.email} can now sign in as staff with this password:")
        self.stdout.write(password)
