"""Send a weekly mailing through each fault, and judge it by what the SMTP server received.

    python -m benchmarks.mail_faults [--shoppers 100000] [--together]

It runs `serve` with the default leases and timeouts, and needs Linux, PostgreSQL and Redis.
"""

import argparse
import sys

from benchmarks.mail_speed import DATABASES, invented_shop
from tests.stylist.mail.stack import (
    kill_a_worker,
    kill_serve,
    lose_redis,
    mail_through,
    restart_postgres,
    spoil_smtp,
)

TIMEOUT_SECONDS = 3600
ONE_MAILING_EACH = {
    "postgres": {
        "`kill -9` a sending worker, 5 times": [kill_a_worker] * 5,
        "Flush and restart Redis, twice": [lose_redis] * 2,
        "Restart PostgreSQL, twice": [restart_postgres] * 2,
        "SMTP drops, stalls and answers 451, 5 times": [spoil_smtp] * 5,
    },
    "sqlite": {"`kill -9` all of `serve`, twice": [kill_serve] * 2},
}
EVERY_FAULT = [kill_a_worker, lose_redis, kill_a_worker, restart_postgres, spoil_smtp, kill_serve]
TOGETHER = {"postgres": {"All five": EVERY_FAULT}}


def main() -> None:
    parser = argparse.ArgumentParser(description="Send weekly mailings through faults.")
    parser.add_argument("--shoppers", type=int, default=100_000)
    parser.add_argument("--garments", type=int, default=5_000)
    parser.add_argument("--together", action="store_true", help="All faults in one mailing.")
    options = parser.parse_args()

    print(
        "| Fault | Database | Shoppers | Received | Duplicates | Missed silently | Failed "
        "| Unknown | Slots interrupted | Longest pause |"
    )
    print("|---" * 10 + "|")
    broken = []
    for database, mailings in (TOGETHER if options.together else ONE_MAILING_EACH).items():
        with invented_shop(database, garments=options.garments, shoppers=options.shoppers) as stack:
            stack.serve()
            for name, faults in mailings.items():
                seen = mail_through(stack, faults, timeout=TIMEOUT_SECONDS)
                print(
                    f"| {name} | {DATABASES[database]} | {seen.shoppers:,} | {seen.received:,} "
                    f"| {seen.duplicates} | {seen.missed} | {seen.failed} | {seen.unknown} "
                    f"| {seen.slots_interrupted} | {seen.longest_pause:.0f} s |",
                    flush=True,
                )
                if not seen.holds:
                    broken.append(f"{name}: {seen}")
    sys.exit("\n".join(broken) or None)


if __name__ == "__main__":
    main()
