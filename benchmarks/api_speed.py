"""How fast the API answers, in an invented shop where every garment has a photo vector.

    python -m benchmarks.api_speed

Calls pass through all of the site's middleware. No two are about the same garment, shopper or
words, so nothing is answered from a cache.
"""

import argparse
import itertools
from collections.abc import Callable
from typing import Any

from benchmarks import search_speed, synthetic
from benchmarks.measuring import apart, print_table

WORDS = (
    ("linen", "floral", "cosy", "smart", "black", "red or pink", "striped", "relaxed"),
    ("midi dress", "shirt", "boots", "jacket", "trousers", "jumper"),
    ("", "for a summer wedding", "under 80", "for work, not leather", "for a cold evening"),
)


def call_each(calls: int) -> list[dict[str, object]]:
    from django.conf import settings
    from django.test import Client

    from catalog.models import Garment
    from stylist.accounts.models import User
    from stylist.api.customer_proofs import token_for_customer
    from stylist.api.keys import create_api_key

    settings.STYLIST_API_RATE = 100 * calls
    on_sale = list(Garment.objects.on_sale().order_by("pk").values_list("sku", "product"))
    skus, handles = zip(*on_sale[:: len(on_sale) // calls], strict=True)
    emails = list(User.objects.values_list("email", flat=True))
    tokens = list(map(token_for_customer, emails))
    queries = itertools.cycle(" ".join(words) for words in itertools.product(*WORDS))
    key = {"authorization": f"Bearer {create_api_key(name='Benchmark')}"}
    client = Client(headers={"host": "localhost"})

    def get(call: str, token: str = "", **query: str) -> Any:
        headers = {"authorization": f"Bearer {token}"} if token else {}
        return client.get(f"/api/v1/{call}", query, headers=headers)

    def post(call: str, **body: str) -> Any:
        return client.post(f"/api/v1/{call}", body, "application/json", headers=key)

    cases: dict[str, Callable[[Any, int], Any]] = {
        "trending": lambda _, n: get("trending"),
        "picks": lambda _, n: post("picks", email=emails[n]),
        "customer/picks": lambda _, n: get("customer/picks", tokens[n]),
        "feedback": lambda _, n: post("feedback", email=emails[n], sku=skus[n], verdict="liked"),
        "similar": lambda _, n: get("similar", sku=handles[n]),
        "looks": lambda _, n: get("looks", sku=handles[n]),
        "search": lambda _, n: get("search", q=next(queries)),
    }
    return [{"Call": name} | search_speed.time_page(c, range(calls)) for name, c in cases.items()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--garments", type=int, default=50_000)
    parser.add_argument("--calls", type=int, default=200)
    options = parser.parse_args()
    with synthetic.throwaway_shop():
        apart(search_speed.build, options.garments, options.calls)
        print_table(apart(call_each, options.calls))


if __name__ == "__main__":
    main()
