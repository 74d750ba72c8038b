from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError

from stylist.api.keys import create_api_key
from stylist.management.base import ShopCommand


class Command(ShopCommand):
    help = "Make a key for the API and print it. It is not shown again. Staff can revoke it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="what the key is for")

    def handle(self, *, name: str, **_: Any) -> None:
        try:
            self.stdout.write(create_api_key(name=name))
        except ValidationError as error:
            raise CommandError(f"The name: {' '.join(error.messages)}") from error
