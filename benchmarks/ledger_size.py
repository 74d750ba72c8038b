"""How much disk the mail ledger takes after two years of weekly mail, with and without pruning.

    python -m benchmarks.ledger_size [--shoppers 1000] [--weeks 104] [--only pruned|unpruned]

Each week is planned by the product, in an invented shop, and some mails are then clicked or
followed by an order. Sizes include indexes and free pages, and are scaled to 100,000 shoppers.
The last two columns show whether both shops mailed the same garments and show the same totals.
If DATABASE_URL is set, it must name an empty database, and `--only` is needed.
"""

import argparse
import hashlib
import os
import tempfile
import time
from datetime import UTC, datetime, timedelta

import numpy as np
import time_machine

from benchmarks import synthetic
from benchmarks.measuring import apart, print_table

GARMENTS, SCALED_TO = 5000, 100_000
CLICKED, ORDERED = 0.05, 0.01  # of each week's mails
START = datetime(2030, 1, 7, 9, tzinfo=UTC)
TABLES = ["mail_delivery", "mail_mailedgarment", "mail_prunedgarments", "earnings_click"]


def live_for(weeks: int, *, shoppers: int, prunes: bool) -> dict[str, object]:
    from stylist.earnings.models import MailingTotals
    from stylist.earnings.totals import FIGURES, store_totals
    from stylist.mail.ever_mailed import ever_mailed
    from stylist.mail.models import Delivery
    from stylist.operations.pruning.ledger import prune_ledger

    rng, planning, pruning, sizes = np.random.default_rng(0), [], [], {}
    with time_machine.travel(START, tick=False) as clock:
        synthetic.build_shop(garments=GARMENTS, shoppers=shoppers)
        for week in range(1, weeks + 1):
            start = time.process_time()
            mail_one_week(rng)
            planning.append(time.process_time() - start)
            clock.shift(timedelta(weeks=1))
            store_totals()
            start = time.process_time()
            if prunes:
                prune_ledger()
            pruning.append(time.process_time() - start)
            sizes[week] = ledger_bytes() * SCALED_TO / shoppers / 1e9
    user_ids = set(Delivery.objects.values_list("user", flat=True))
    totals = list(MailingTotals.objects.order_by("pk").values_list(*FIGURES))
    return {
        "Ledger": "pruned" if prunes else "unpruned",
        **{f"GB after {week} weeks": sizes[week] for week in (weeks // 4, weeks // 2, weeks)},
        "Planning the last week, CPU s": min(planning[-3:]),
        "Pruning it, CPU s": min(pruning[-3:]),
        "Garments": fingerprint(sorted(ever_mailed(user_ids))),
        "Totals": fingerprint(totals),
    }


def mail_one_week(rng: np.random.Generator) -> None:
    from django.utils import timezone

    from stylist.customers.models import OrderLine
    from stylist.earnings.models import Click
    from stylist.mail.mailings import start_weekly
    from stylist.mail.models import MailedGarment, State
    from stylist.mail.planning import plan_next_chunk
    from stylist.mail.tally import close_if_done

    mailing, now = start_weekly(), timezone.now()
    while plan_next_chunk(mailing=mailing):
        pass
    owed = mailing.deliveries.filter(state=State.PENDING)
    owed.update(state=State.SENT, sent_at=now, attempts=1)
    close_if_done(mailing=mailing)
    top_picks = MailedGarment.objects.filter(delivery__mailing=mailing, rank=0).order_by("user")
    for delivery, user, garment in top_picks.values_list("delivery", "user", "garment"):
        if (chance := rng.random()) < CLICKED:
            Click.objects.create(delivery_id=delivery, garment_id=garment)
        if chance < ORDERED:
            OrderLine.objects.create(shopper_id=user, garment_id=garment, amount=60, at=now)


def ledger_bytes() -> int:
    from django.db import connection

    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM ANALYZE")  # As autovacuum would have within the week.
            sizes = "SELECT sum(pg_total_relation_size(name)) FROM unnest(%s::text[]) AS name"
            cursor.execute(sizes, [TABLES])
        else:
            cursor.execute(
                "SELECT sum(pgsize) + (SELECT freelist_count * page_size"
                " FROM pragma_freelist_count, pragma_page_size)"
                f" FROM dbstat JOIN sqlite_master USING (name) WHERE tbl_name IN {tuple(TABLES)}"
            )
        return int(cursor.fetchone()[0])


def fingerprint(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:8]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shoppers", type=int, default=1000)
    parser.add_argument("--weeks", type=int, default=104)
    parser.add_argument("--only", choices=["unpruned", "pruned"])
    options, rows = parser.parse_args(), []
    for name in [options.only] if options.only else ["unpruned", "pruned"]:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["STYLIST_DATA_DIR"] = folder
            rows.append(
                apart(live_for, options.weeks, shoppers=options.shoppers, prunes=name == "pruned")
            )
    print_table(rows)


if __name__ == "__main__":
    main()
