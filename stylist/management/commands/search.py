import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from catalog.photos import BadPhoto, open_photo
from catalog.search.by_photo import search_by_photo
from catalog.search.by_words import search_by_words
from catalog.search.results import Results
from catalog.vision.model_files import ModelUnavailable
from stylist.management.base import ShopCommand

COUNT = 10


class PhotoPath(str):
    """A query that names a photo, spelt as the caller spelt it."""


class Command(ShopCommand):
    help = "Print a JSON line for each query, in order, with the SKUs of the ten best garments."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--text", dest="queries", action="append", metavar="WORDS")
        parser.add_argument(
            "--photo", dest="queries", action="append", metavar="PHOTO", type=PhotoPath
        )

    def handle(self, *args: Any, queries: list[str] | None, **options: Any) -> None:
        if not queries:
            raise CommandError("Give at least one --text or --photo.")
        failures = 0
        for query in queries:
            try:
                results = _search(query)
                answer: dict[str, object] = {"skus": [garment.sku for garment in results.garments]}
                for words in results.badges.unread:
                    self.say(f"{query}: “{words}” was not understood.")
            except (BadPhoto, ModelUnavailable) as error:
                answer = {"skus": [], "error": str(error)}
                self.say(f"{query}: {error}")
                failures += 1
            self.stdout.write(json.dumps({"query": query, **answer}))
        if failures:
            raise CommandError(f"{failures} of {len(queries)} queries failed.")


def _search(query: str) -> Results:
    if isinstance(query, PhotoPath):
        return search_by_photo(photo=open_photo(query), count=COUNT)
    return search_by_words(text=query, count=COUNT)
