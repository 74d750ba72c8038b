"""How long outfits take in a large invented shop, and what the binary shortlist costs and saves.

    python -m benchmarks.outfit_speed

Times are processor time. Photo vectors and looks are invented too.
Prompts go through the real text encoder if it has been downloaded.
Django is imported late, once the data folder has been chosen.
"""

import argparse
import itertools
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from PIL import Image

from benchmarks import synthetic
from benchmarks.measuring import apart, peak_megabytes

PHOTO_WIDTH = 768
OCCASIONS = ("smart casual", "the office", "a wedding", "a party", "the weekend", "a dinner date")
WEATHERS = ("on a rainy Friday", "in the snow", "on a hot day", "in spring", "in autumn")
LIMITS = ("", ", under 200", ", no heels", ", with black jeans")
PROMPTS = [f"{a} {b}{c}" for a, b, c in itertools.product(OCCASIONS, WEATHERS, LIMITS)]
SEARCH_HEADER = """\
| Search | Same outfit as exhaustive | Its pieces kept | Mean score | Time for three outfits |
|---|---|---|---|---|"""


def invent_photos() -> np.ndarray:
    """Give each garment a vector: what its attributes look like, a hidden mood, and noise."""
    from catalog.models import Garment
    from catalog.snapshot import current_snapshot
    from catalog.vision.colours import colour_shares
    from catalog.vision.models import VECTORS
    from catalog.vision.vectors import save_vectors
    from core.bulk import update_rows
    from core.versions import bump

    snapshot, normal = current_snapshot(), np.random.default_rng(0).standard_normal
    moods = normal((len(snapshot), 16))
    vectors = snapshot.matrix @ normal((len(snapshot.values), PHOTO_WIDTH))
    vectors += 0.6 * moods @ normal((16, PHOTO_WIDTH)) + 2 * normal(vectors.shape)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    digests = [f"{pk:064x}" for pk in snapshot.ids]
    covers = zip(([digest] for digest in digests), snapshot.ids.tolist(), strict=True)
    update_rows(Garment, ["photos"], covers)
    colours = np.tile(colour_shares(Image.new("RGB", (8, 8))), (len(digests), 1))
    save_vectors(digests=digests, vectors=vectors, colours=colours)
    bump(VECTORS)
    return moods


def invent_looks(count: int, moods: np.ndarray) -> None:
    """Each look takes, from a handful in each slot, the garment nearest to one mood."""
    from catalog.snapshot import current_snapshot
    from recommender.outfits.looks import add_look

    snapshot, rng = current_snapshot(), np.random.default_rng(0)
    shapes = (("Top", "Bottom", "Shoes", "Bag"), ("Dress", "Outerwear", "Shoes", "Bag"))
    pools = {item: np.flatnonzero(snapshot.having("item", item)) for s in shapes for item in s}
    for number in range(count):
        mood = rng.standard_normal(moods.shape[1])
        handfuls = [rng.choice(pools[item], 30) for item in shapes[number % 2]]
        rows = [handful[(moods[handful] @ mood).argmax()] for handful in handfuls]
        add_look(name="", garment_ids=snapshot.ids[rows].tolist())


def compare_searches(shoppers: Iterable[Any], prompts: Iterable[str]) -> str:
    """The same beam search, on the shortlist and on every garment of each slot, as table rows."""
    from recommender.outfits.composer import OutfitComposer
    from recommender.outfits.dressing.beam_search import SHORTLIST, Search
    from recommender.outfits.dressing.compose import compose

    names = ("Exhaustive", f"Shortlist of {SHORTLIST}")
    measures: dict[str, list[tuple[float, ...]]] = {name: [] for name in names}
    for shopper, prompt in zip(itertools.cycle(shoppers), prompts):
        composer, exhaustive = OutfitComposer(shopper, prompt=prompt), []
        for name, size in zip(names, (len(composer.outfit_index), SHORTLIST), strict=True):
            started = time.process_time()
            search = Search(
                composer.outfit_index,
                composer.stocked.stock,
                composer.appeal,
                budget=composer.demands.budget,
                shortlist=size,
            )
            drafts = compose(search, composer.demands.plan, count=3)
            seconds = time.process_time() - started
            found = [frozenset(draft.rows) for draft in drafts]
            exhaustive = exhaustive or found
            same = np.mean([outfit in found for outfit in exhaustive])
            kept = np.isin([*frozenset().union(*exhaustive)], [*frozenset().union(*found)]).mean()
            measures[name].append((same, kept, np.mean([d.score for d in drafts]), 1000 * seconds))
    return "\n".join(
        "| {} | {:.1%} | {:.1%} | {:.4f} | {:.0f} ms |".format(name, *np.mean(rows, axis=0))
        for name, rows in measures.items()
    )


def processor_seconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def build_shop(garments: int, looks: int) -> None:
    synthetic.build_shop(garments=garments, shoppers=20)
    invent_looks(looks, invent_photos())


def train() -> str:
    from recommender.outfits.tasks import retrain

    return f"{processor_seconds(retrain):.0f} s, {peak_megabytes():.0f} MB at most"


def time_pages(shoppers: list[Any], prompts: list[str]) -> None:
    """Whole requests. A garment's stock and price change before each prompt."""
    from django.test import Client
    from django.urls import reverse

    from catalog.models import Garment
    from recommender.outfits.composer import OutfitComposer

    clients = [Client(SERVER_NAME="localhost") for _ in shoppers]
    for client, shopper in zip(clients, shoppers, strict=True):
        client.force_login(shopper.user)
    times: dict[str, list[float]] = {}

    def ask(name: str, send: Callable[..., Any], url: str, **data: Any) -> None:
        start = time.process_time()
        if (status := send(url, data, headers={"HX-Request": "true"}).status_code) != 200:
            raise SystemExit(f"{url} answered {status}.")
        times.setdefault(name, []).append(1000 * (time.process_time() - start))

    page, change = reverse("outfits"), reverse("change_outfit")
    ask("A process's first page, Browse", clients[0].get, reverse("browse"))
    ask("Its first outfits", clients[0].get, page)
    ask("Its first words for the encoder", clients[0].get, page, prompt="to warm up")
    for number, prompt in enumerate(prompts):
        client, shopper = clients[number % len(clients)], shoppers[number % len(clients)]
        ask("Three outfits for everyday prompts", client.get, page, prompt=prompt)
        ask(
            "For words that all need the encoder",
            client.get,
            page,
            prompt=f"idea {number}: {prompt}",
        )
        ids = OutfitComposer(shopper, prompt=prompt).outfits(1)[0].garment_ids
        swap = {"number": 1, "prompt": prompt, "piece": ids, "swap": ids[-1]}
        ask("Swapping a piece", client.post, change, **swap)
        ask("Complete the look", client.get, reverse("complete_the_look", args=[ids[0]]))
        Garment.objects.filter(pk=ids[0]).update(in_stock=False, price=number + 1)
    for name, taken in times.items():
        figures = np.percentile(taken, [50, 95]) if len(taken) > 1 else taken
        print(f"| {name} | {' / '.join(f'{figure:.0f}' for figure in figures)} ms |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--garments", type=int, default=50_000)
    parser.add_argument("--looks", type=int, default=6000)
    parser.add_argument("--prompts", type=int, default=len(PROMPTS))
    options = parser.parse_args()
    prompts = np.random.default_rng(0).permutation(PROMPTS)[: options.prompts].tolist()
    with synthetic.throwaway_shop():
        from catalog.vision.encoder import is_available
        from recommender.models import Shopper

        apart(build_shop, options.garments, options.looks)
        encoder = "with" if is_available() else "without"
        print(f"| {options.garments:,} garments, {encoder} the text encoder | Median / p95 |")
        print(f"|---|---|\n| Training on {options.looks:,} looks | {apart(train)} |")
        shoppers = list(Shopper.objects.select_related("user"))
        time_pages(shoppers, prompts)
        print(f"\n{SEARCH_HEADER}\n{compare_searches(shoppers, prompts)}")


if __name__ == "__main__":
    main()
