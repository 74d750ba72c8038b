"""How long staff wait for a label, on an invented shop with a vector for every garment.

    python -m benchmarks.labels_speed

An answer is one request: it saves the verdict, rewrites and encodes the description, retrains,
labels the catalogue, cross-validates and draws the preview. It needs the encoder.
"""

import argparse
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks import synthetic
from benchmarks.measuring import seconds_of

STYLES = 7
WORDS, WORDS_A_GARMENT = 3000, 30
ANSWERS = 12


def stock_shop(count: int) -> dict[int, int]:
    """Give every garment a description and a photo vector near a style's. Returns styles by id."""
    from catalog.labels.learning.appearance import unit
    from catalog.labels.learning.style_traits import TRAIT_PROMPTS
    from catalog.models import Garment
    from catalog.vision.encoder import encode_prompts
    from catalog.vision.model_files import prepare_model
    from catalog.vision.models import VECTORS
    from catalog.vision.vectors import save_vectors
    from core.bulk import update_rows
    from core.versions import bump

    prepare_model(progress=lambda *_: None)
    synthetic.add_garments(count)
    rng, ids = np.random.default_rng(0), list(Garment.objects.values_list("pk", flat=True))
    words = ["".join(letters) for letters in rng.choice(list("abcdefghilmnoprt"), (WORDS, 6))]
    picks = (rng.zipf(1.2, (count, WORDS_A_GARMENT)) % WORDS).tolist()
    digests = [f"{pk:032x}" for pk in ids]
    texts = (" ".join(words[word] for word in row) for row in picks)
    rows = zip(texts, ([digest] for digest in digests), ids, strict=True)
    update_rows(Garment, ["description", "photos"], rows)
    styles, centres = rng.integers(STYLES, size=count), encode_prompts(TRAIT_PROMPTS[:STYLES])
    vectors = centres[styles] + 0.05 * rng.standard_normal((count, centres.shape[1]), np.float32)
    save_vectors(digests=digests, vectors=unit(vectors), colours=np.zeros((count, 1)))
    bump(VECTORS)
    return dict(zip(ids, styles.tolist(), strict=True))


def time_teaching(styles: dict[int, int]) -> Iterator[tuple[str, list[float]]]:
    from django.test import Client

    from catalog.labels.teach import teach_label
    from stylist.accounts.models import User

    client = Client(headers={"Host": "localhost", "HX-Request": "true"})
    client.force_login(User.objects.create(email="staff@example.com", is_staff=True))

    def fetch(method: Callable, path: str, **data: object) -> None:
        if (status := method(path, data).status_code) != 200:
            raise SystemExit(f"{path} answered {status}.")

    fetch(client.get, "/staff/labels/")  # loads the views
    for labels, examples in ((1, 10), (1, 200), (1, 1000), (STYLES, 70), (STYLES, 500)):
        ids = list(styles)[: examples + ANSWERS]
        for style in reversed(range(labels)):
            label = teach_label(
                name=f"Style {style} of {labels} from {examples}",
                group=f"Group {examples}",
                verdicts={pk: styles[pk] == style for pk in ids[:examples]},
            )
        path = f"/staff/labels/{label.pk}/verdict/"
        answers = [
            {"garment": pk, "verdict": "no" if styles[pk] else "yes"} for pk in ids[examples:]
        ]
        what = "one label" if labels == 1 else f"a group of {labels}"
        yield (
            f"Answer, retrain and preview: {what}, {examples:,} examples",
            [seconds_of(lambda a=answer, p=path: fetch(client.post, p, **a)) for answer in answers],
        )
    yield (
        "List of labels",
        [seconds_of(lambda: fetch(client.get, "/staff/labels/")) for _ in range(5)],
    )


def time_all(garments: int) -> Iterator[tuple[str, list[float]]]:
    from catalog.labels.apply import apply_labels
    from catalog.labels.catalogue_features import current_catalogue
    from catalog.vision.vectors import current_vectors

    styles = stock_shop(garments)
    current_vectors()
    yield "Read the catalogue, once in a process", [seconds_of(current_catalogue)]
    apply_labels()
    current_vectors()
    yield "Read it again after a change of stock", [seconds_of(current_catalogue)]
    yield "Apply the 18 ready labels", [seconds_of(apply_labels)]
    yield from time_teaching(styles)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time teaching a label in a large shop.")
    parser.add_argument("--garments", type=int, default=50_000)
    garments = parser.parse_args().garments
    with synthetic.throwaway_shop():
        print(f"| {garments:,} garments | Median, ms | Slowest, ms |\n|---|--:|--:|")
        for title, seconds in time_all(garments):
            print(
                f"| {title} | {1000 * np.median(seconds):.0f} | {1000 * max(seconds):.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
