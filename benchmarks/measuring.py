"""Clocks, memory and tables, for every benchmark."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from benchmarks import synthetic

T = TypeVar("T")


def apart(step: Callable[..., T], *arguments: Any, **keywords: Any) -> T:
    """Run a step in a new process, so that it starts cold and its peak memory is its own."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, initializer=synthetic.start_django) as process:
        return process.submit(step, *arguments, **keywords).result()


def seconds_of(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def print_table(rows: list[dict[str, object]]) -> None:
    """As Markdown, with floats to three places."""
    header = list(dict.fromkeys(name for row in rows for name in row))
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (row.get(name, "") for name in header)
        print(
            "| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells) + " |"
        )
    print()
