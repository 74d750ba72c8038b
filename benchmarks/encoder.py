"""Our encoder against stock transformers: speed from file to vector, and how close the vectors are.

    python -m benchmarks.encoder [--data DATA_FOLDER]

Speed needs no outside data. With --data, both encoders also tag test photos of photos/hm.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from django.conf import settings
from django.core.management import call_command
from PIL import Image
from transformers import AutoModel, AutoProcessor

from benchmarks.measuring import print_table
from benchmarks.photo_shop import read_set
from benchmarks.synthetic import throwaway_shop
from benchmarks.tagging import SCORED, judge
from catalog.vision.encoder import encode_images, encode_texts, on_all_cores
from catalog.vision.model_files import model_files
from stylist.demo.collection import sample_pictures

OURS, REFERENCE = "Stylist", "transformers, float32"
BATCH = 16
TEXTS = (
    "Floral midi dress for a summer wedding",
    "a photo of a black leather jacket.",
    "MEN'S  T-shirt, 100% cotton <new> & navy/white!",
    "robe d'été à fleurs 👗",
    "wool " * 100,
)

Encoder = Callable[[Sequence[Path]], np.ndarray]


class Stock:
    """The model as its card shows it used, in batches and on every core."""

    def __init__(self, dtype: torch.dtype) -> None:
        self.model = AutoModel.from_pretrained(settings.STYLIST_VISION_MODEL, dtype=dtype).eval()
        self.processor = AutoProcessor.from_pretrained(settings.STYLIST_VISION_MODEL)

    def images(self, files: Sequence[Path]) -> np.ndarray:
        photos = [Image.open(file).convert("RGB") for file in files]
        pixels = self.processor(images=photos, return_tensors="pt")["pixel_values"]
        return self._pool(self.model.vision_model, pixels.to(self.model.dtype))

    def tokens(self, texts: Sequence[str]) -> torch.Tensor:
        options = {"padding": "max_length", "truncation": True, "return_tensors": "pt"}
        return self.processor(text=list(texts), **options)["input_ids"]

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._pool(self.model.text_model, self.tokens(texts))

    @torch.inference_mode()
    def _pool(self, tower: torch.nn.Module, inputs: torch.Tensor) -> np.ndarray:
        return torch.nn.functional.normalize(tower(inputs).pooler_output.float()).numpy()


def ours(files: Sequence[Path]) -> np.ndarray:
    from catalog.photos import open_photo

    return encode_images(on_all_cores(open_photo, files))


def in_batches(encode: Encoder, files: Sequence[Path]) -> np.ndarray:
    return np.concatenate([encode(files[at : at + BATCH]) for at in range(0, len(files), BATCH)])


def time_encoders(encoders: dict[str, Encoder], files: list[Path]) -> list[dict[str, object]]:
    clocks, vectors = {}, {}
    for name, encode in encoders.items():
        encode(files[:2])
        start = np.array([time.perf_counter(), time.process_time()])
        vectors[name] = in_batches(encode, files)
        clocks[name] = ([time.perf_counter(), time.process_time()] - start) / len(files)
    return [
        {
            "Encoder": name,
            "Photos a second": f"{1 / wall:.1f}",
            "Speed": f"{clocks[REFERENCE][0] / wall:.1f}×",
            "CPU ms a photo": round(1000 * cpu),
            "Cosine, mean / least": closeness(vectors[name], vectors[REFERENCE]),
        }
        for name, (wall, cpu) in clocks.items()
    ]


def closeness(vectors: np.ndarray, others: np.ndarray) -> str:
    cosines = (vectors * others).sum(axis=1)
    return f"{cosines.mean():.4f} / {cosines.min():.4f}"


def check_inputs(stock: Stock, file: Path) -> list[dict[str, object]]:
    from catalog.vision.network.towers import Preprocessor, TextTower

    folder, photo = model_files().towers, Image.open(file)
    tokens = list(map(TextTower(folder).tokens, TEXTS))
    pixels = stock.processor(images=photo, return_tensors="np")["pixel_values"]
    difference = abs(Preprocessor.read(folder).pixels(photo) - pixels)
    checks = {
        "Same tokens": tokens == stock.tokens(TEXTS).tolist(),
        "Largest pixel difference": f"{difference.max():.1g}",
        "Text cosine, mean / least": closeness(encode_texts(TEXTS), stock.texts(TEXTS)),
    }
    return [checks]


def compare_tagging(
    encoders: dict[str, Encoder], data: Path, count: int
) -> list[dict[str, object]]:
    """In an empty shop, so that the tagger has learned from neither encoder's vectors."""
    from catalog.vision.indexer import ready_tagger

    rows = read_set(data, "hm").query("split == 'test'").head(count)
    vectors = {name: in_batches(encoders[name], list(rows["image"])) for name in (REFERENCE, OURS)}
    table: list[dict[str, object]] = []
    for name, photos in vectors.items():
        tags = ready_tagger().tag(photos)
        lines = [{"attributes": {a: tag._asdict() for a, tag in found.items()}} for found in tags]
        accuracy = np.mean([judge(rows, lines, a)["right"].mean() for a in SCORED["hm"]])
        cosine = closeness(photos, vectors[REFERENCE])
        table.append({"Encoder": name, "Mean accuracy": accuracy, "Cosine, mean / least": cosine})
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=48, help="how many drawings to time")
    parser.add_argument("--data", type=Path, help="the folder that holds photos/")
    parser.add_argument("--tagged", type=int, default=300, help="how many test photos to tag")
    options = parser.parse_args()
    torch.set_num_threads(os.cpu_count() or 1)
    with throwaway_shop():
        call_command("download_model", stdout=sys.stderr)
        files = [settings.DATA_DIR / f"{number}.jpg" for number in range(options.photos)]
        for file, picture in zip(files, sample_pictures(options.photos), strict=True):
            picture.save(file, quality=90)
        stock = Stock(torch.float32)
        encoders = {
            REFERENCE: stock.images,
            "transformers, bfloat16": Stock(torch.bfloat16).images,
            OURS: ours,
        }
        print_table(time_encoders(encoders, files))
        print_table(check_inputs(stock, files[0]))
        if options.data:
            print_table(compare_tagging(encoders, options.data, options.tagged))


if __name__ == "__main__":
    main()
