"""Give an invented shop everything that its pages show. `benchmarks.whole_site` runs this."""

import argparse
import csv
import json
from pathlib import Path

import numpy as np

from benchmarks import search_speed, synthetic

STAFF = "staff@example.com"
VISITORS = 16
ROWS = 1000


def furnish(*, garments: int, shoppers: int) -> None:
    from catalog.labels.apply import apply_labels
    from stylist.accounts.staff_logins import create_staff
    from stylist.mail.mailings import start_weekly
    from stylist.mail.models import State
    from stylist.mail.planning import plan_next_chunk
    from stylist.mail.tally import close_if_done
    from stylist.staff.results.tasks import refresh

    search_speed.build(garments, shoppers)
    apply_labels()
    create_staff(email=STAFF, password="only for this benchmark")
    # Sending has its own benchmark. Here the ledger only has to be full.
    mailing = start_weekly()
    while plan_next_chunk(mailing=mailing):
        pass
    mailing.deliveries.update(state=State.SENT, sent_at=mailing.created_at)
    close_if_done(mailing=mailing)
    refresh()


def write_inputs(folder: Path) -> None:
    """The files that the timed commands read."""
    from catalog.models import Garment
    from stylist.demo.collection import sample_pictures

    def write(name: str, header: str, rows: list[list[object]]) -> None:
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows([header.split(), *rows])

    rng = np.random.default_rng(7)
    womens = Garment.objects.filter(gender="Female")
    slots = [
        list(womens.filter(item=item).values_list("sku", flat=True))
        for item in ("Top", "Bottom", "Shoes")
    ]
    looks = [[str(rng.choice(skus)) for skus in slots] for _ in range(ROWS // 5)]
    emails = [f"customer{number}@example.com" for number in range(ROWS)]
    pairs = [[emails[n // 10], rng.choice(slots[n % 3])] for n in range(ROWS)]
    write("customers.csv", "email gender age", [[email, "Female", 40] for email in emails])
    write("feedback.csv", "email sku liked", [[*pair, rng.integers(2)] for pair in pairs])
    write("pairs.csv", "email sku", pairs)
    write("looks.csv", "look sku", [[n, sku] for n, look in enumerate(looks) for sku in look])
    write("outfits.csv", "skus", [["|".join(look)] for look in looks])
    write("label.csv", "sku applies", [[sku, n] for n in (0, 1) for sku in slots[n][:10]])
    for name, seed in (("arrivals.csv", 1), ("waiting.csv", 2)):
        rows = synthetic.invent_garments(100, seed=seed)
        write(name, " ".join(rows[0]), [list(row.values()) for row in rows])
    sample_pictures(1)[0].save(folder / "photo.jpg")


def print_visitors(waiting: Path) -> None:
    """As JSON: each kind of visitor's cookie, and what their addresses need."""
    from django.http import HttpResponse
    from django.test import Client

    from catalog.batches.read import read_batch
    from catalog.batches.start import start_claimed
    from catalog.labels.models import Label
    from catalog.models import Batch, Garment, Term
    from recommender.outfits.retrain import retrain_outfits
    from recommender.visitors import Visitor
    from stylist.accounts.models import User
    from stylist.api.keys import create_api_key
    from stylist.mail.messages.links import token_for
    from stylist.mail.models import Mailing
    from stylist.storefront.visitors.cookie import COOKIE, remember_visitor

    def signed_in(user: User) -> dict[str, str]:
        client = Client()
        client.force_login(user)
        cookie = f"sessionid={client.cookies['sessionid'].value}"
        return {"cookie": cookie, "email": user.email, "token": token_for(user.pk), "key": key}

    batch = start_claimed(name=waiting.name, origin=Batch.Origin.COMMAND, location=str(waiting))
    read_batch(batch=batch)
    retrain_outfits()  # The worker would do so within five minutes.
    key = create_api_key(name="Benchmark")
    shoppers = list(User.objects.filter(email__startswith="shopper").order_by("?")[:VISITORS])
    garments = list(Garment.objects.on_sale().order_by("?")[:VISITORS])
    stranger = Visitor("Female", 30, verdicts={garment.pk: 1 for garment in garments[:5]})
    ticks = remember_visitor(HttpResponse(), stranger).cookies[COOKIE].value
    ids = {
        "batch": batch.pk,
        "customer": shoppers[0].pk,
        "label": Label.objects.latest("pk").pk,
        "mailing": Mailing.objects.earliest("pk").pk,
        "term": Term.objects.filter(attribute="colour").earliest("pk").pk,
    }
    visitors = {
        "staff": signed_in(User.objects.get(email=STAFF)) | ids,
        "stranger": {"cookie": f"{COOKIE}={ticks}"},
        "shoppers": [
            signed_in(user)
            | {"garment": garment.pk, "sku": garment.sku, "product": garment.product}
            for user, garment in zip(shoppers, garments, strict=True)
        ],
    }
    print(json.dumps(visitors))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("--fill", type=int, nargs=2, metavar=("GARMENTS", "SHOPPERS"))
    options = parser.parse_args()
    synthetic.start_django()
    if options.fill:
        furnish(garments=options.fill[0], shoppers=options.fill[1])
        write_inputs(options.inputs)
    else:
        print_visitors(options.inputs / "waiting.csv")


if __name__ == "__main__":
    main()
