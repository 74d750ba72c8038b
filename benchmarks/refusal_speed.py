"""How fast refusals are answered in a large invented shop with real descriptions.

python -m benchmarks.refusal_speed DATA_FOLDER
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

from benchmarks import search_speed, synthetic
from benchmarks.measuring import apart, print_table
from benchmarks.photo_shop import read_set

REQUESTS = (
    "no heels",
    "no jeans",
    "no hood",
    "no leather",
    "no black",
    "no prints",
    "no long sleeves",
    "no puff sleeves",
    "no red dresses",
)


def processor_ms(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start)


def measure(descriptions: list[str]) -> list[dict[str, object]]:
    from catalog.models import Garment
    from catalog.refusals import refused
    from catalog.requests import understand
    from catalog.snapshot import current_snapshot
    from catalog.vision.encoder import encode_texts
    from catalog.word_index import current_word_index
    from core.bulk import update_rows

    def answer_each() -> list[float]:
        snapshot = current_snapshot()
        readings = [understand(text).refusals for text in REQUESTS]
        return [processor_ms(partial(refused, refusals, snapshot)) for refusals in readings]

    ids = list(Garment.objects.values_list("pk", flat=True))
    # No two are alike, so that none is spared its reading.
    texts = [(f"{text} No. {pk}.", pk) for text, pk in zip(cycle(descriptions), ids)]
    update_rows(Garment, ["description"], texts)
    encode_texts(["The encoder is loaded before anything is timed."])
    times = {"Index every description": [processor_ms(current_word_index)]}
    times["Read a request"] = [processor_ms(partial(understand, text)) for text in REQUESTS * 2][9:]
    times["A refusal, the first time in a process"] = answer_each()
    times["The same again"] = answer_each()
    Garment.objects.filter(pk=ids[0]).update(price=1, in_stock=False)
    times["The same after a change of price and stock"] = answer_each()
    Garment.objects.filter(pk=ids[0]).update(description="Parka with a hood.")
    times["Index one changed description"] = [processor_ms(current_word_index)]
    size = sum(array.nbytes for array in vars(current_word_index()).values())
    print(f"The index takes {size / 1e6:.1f} MB.")
    return [
        {"Processor time, ms": step, "Median": f"{median(ms):.1f}", "Slowest": f"{max(ms):.1f}"}
        for step, ms in times.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds photos/")
    parser.add_argument("--garments", type=int, default=50_000)
    options = parser.parse_args()
    descriptions = read_set(options.data, "hm")["description"].tolist()
    with synthetic.throwaway_shop():
        apart(search_speed.build, options.garments, 1)
        print_table(apart(measure, descriptions))


if __name__ == "__main__":
    main()
