"""Our encoder against its peers: speed from file to vector, and how close the vectors are.

    python -m benchmarks.encoder [--data DATA_FOLDER]

Speed needs no outside data. With --data, ours and transformers also tag test photos.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from django.conf import settings
from django.core.management import call_command
from PIL import Image

from benchmarks.encoder_peers import OpenVino, Transformers
from benchmarks.measuring import print_table
from benchmarks.photo_shop import read_set
from benchmarks.synthetic import throwaway_shop
from benchmarks.tagging import SCORED, accuracy
from catalog.vision.network.towers import ImageTower, Preprocessor, TextTower
from stylist.demo.collection import sample_pictures

OURS, REFERENCE = "Stylist", "transformers, float32"
BATCH = 16
CALIBRATION_PHOTOS = 12
TEXTS = (
    "Floral midi dress for a summer wedding",
    "a photo of a black leather jacket.",
    "MEN'S  T-shirt, 100% cotton <new> & navy/white!",
    "robe d'été à fleurs 👗",
    "wool " * 100,
)

Encoder = Callable[[Sequence[Path]], np.ndarray]


def ours(files: Sequence[Path]) -> np.ndarray:
    from catalog.photos import open_photo
    from catalog.vision.encoder import encode_images, on_all_cores

    return encode_images(on_all_cores(open_photo, files))


def other_towers(folder: Path) -> Encoder:
    from catalog.photos import open_photo
    from catalog.vision.encoder import on_all_cores

    tower = ImageTower(folder)
    return lambda files: np.array(on_all_cores(tower.encode, on_all_cores(open_photo, files)))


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


def check_inputs(stock: Transformers, file: Path) -> list[dict[str, object]]:
    from catalog.vision.encoder import encode_texts
    from catalog.vision.model_files import model_files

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
) -> Iterator[dict[str, object]]:
    """In an empty shop, so that the tagger has learned from no encoder's vectors."""
    from catalog.vision.indexer import ready_tagger

    for photos, attributes in SCORED.items():
        rows = read_set(data, photos).query("split == 'test'").head(count)
        vectors = {name: in_batches(encoders[name], list(rows["image"])) for name in encoders}
        for name in encoders:
            tags = ready_tagger().tag(vectors[name])
            lines = [{"attributes": {a: tag._asdict() for a, tag in of.items()}} for of in tags]
            yield {
                "Set": photos,
                "Encoder": name,
                "Mean accuracy": np.mean([accuracy(a, rows, lines) for a in attributes]),
                "Cosine, mean / least": closeness(vectors[name], vectors[REFERENCE]),
            }


def save_drawings(count: int) -> list[Path]:
    files = [settings.DATA_DIR / f"{number}.jpg" for number in range(count)]
    for file, picture in zip(files, sample_pictures(count), strict=True):
        picture.save(file, quality=90)
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=48, help="how many drawings to time")
    parser.add_argument("--data", type=Path, help="the folder that holds photos/")
    parser.add_argument("--tagged", type=int, default=300, help="how many test photos of each set")
    parser.add_argument("--towers", type=Path, help="another version's towers, to time as well")
    options = parser.parse_args()
    with throwaway_shop():
        call_command("download_model", stdout=sys.stderr)
        files, stock = save_drawings(options.photos), Transformers(torch.float32)
        encoders = {REFERENCE: stock.images, OURS: ours}
        if options.towers:
            encoders["Stylist, other towers"] = other_towers(options.towers)
        peers = {
            "OpenVINO, float": OpenVino(stock).images,
            "OpenVINO, 8-bit": OpenVino(stock, files[:CALIBRATION_PHOTOS]).images,
        }
        if torch.ops.mkldnn._is_mkldnn_bf16_supported():  # Elsewhere it is slower than float32.
            peers["transformers, bfloat16"] = Transformers(torch.bfloat16).images
        print_table(time_encoders(encoders | peers, files))
        print_table(check_inputs(stock, files[0]))
        if options.data:
            print_table(list(compare_tagging(encoders, options.data, options.tagged)))


if __name__ == "__main__":
    main()
