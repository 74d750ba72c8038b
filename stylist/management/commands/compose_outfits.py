import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from recommender.models import Shopper
from recommender.outfits.models import PROMPT_LENGTH
from recommender.outfits.retrain import retrain_outfits
from stylist.management.base import ShopCommand
from stylist.shop.models import Shop
from stylist.storefront.outfits.board_maker import OUTFITS_A_PAGE, BoardMaker
from stylist.storefront.outfits.boards import Board


class Command(ShopCommand):
    help = "Print a JSON line for each prompt, in order, with the outfits that its page would show."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--text", dest="prompts", action="append", metavar="WORDS")
        parser.add_argument("--email", help="follow this shopper's taste, sizes and rules")

    def handle(self, *, prompts: list[str] | None, email: str | None, **_: Any) -> None:
        if not prompts:
            raise CommandError("Give at least one --text.")
        if any(len(prompt) > PROMPT_LENGTH for prompt in prompts):
            raise CommandError(f"A --text can have up to {PROMPT_LENGTH} characters.")
        shopper, shop = None if email is None else _shopper(email), Shop.current()
        retrain_outfits()
        for prompt in prompts:
            maker = BoardMaker(shopper, prompt=prompt)
            boards, badges = maker.boards_and_badges(OUTFITS_A_PAGE, shop)
            answer = {
                "query": prompt,
                "understood": badges.held,
                "not_met": badges.partly_held + badges.unmet,
                "not_understood": badges.unread,
                "outfits": list(map(_describe, boards)),
            }
            self.stdout.write(json.dumps(answer))


def _shopper(email: str) -> Shopper:
    if shopper := Shopper.objects.filter(user__email__iexact=email.strip()).first():
        return shopper
    raise CommandError(f"No shopper has the address {email!r}.")


def _describe(board: Board) -> dict[str, object]:
    return {
        "skus": [tile.garment.sku for tile in board.tiles if tile.garment],
        "total": None if board.total is None else float(board.total),
        "missing": [slot.name.lower() for slot in board.missing],
    }
