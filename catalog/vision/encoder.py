"""Photos and words as unit vectors in one space, where a dot product says how well they match."""

import hashlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from django.conf import settings
from PIL import Image

from catalog.vision.model_files import ModelUnavailable, model_files
from core.disk import writing_whole

if TYPE_CHECKING:
    from catalog.vision.network.towers import ImageTower, TextTower

T = TypeVar("T")
R = TypeVar("R")


def why_unavailable() -> str:
    """A sentence for whoever wanted the encoder, or "" when it is ready."""
    if not settings.STYLIST_VISION:
        return "Photo recognition is turned off in this shop."
    if not model_files().usable_towers():
        return "Photo recognition is still being set up."
    return ""


def is_available() -> bool:
    return not why_unavailable()


def encode_images(images: Sequence[Image.Image]) -> np.ndarray:
    """A float32 row for each RGB image. Raises ModelUnavailable, as the others here do."""
    return np.array(on_all_cores(_image_tower(_ready_towers()).encode, images))


def encode_texts(texts: Sequence[str]) -> np.ndarray:
    return np.array(on_all_cores(_text_tower(_ready_towers()).encode, texts))


def encode_prompts(prompts: Sequence[str]) -> np.ndarray:
    """`encode_texts` for wording that recurs, kept on disk. Never pass it a shopper's words."""
    folder = model_files().cache / "prompts"
    paths = {text: folder / hashlib.sha256(text.encode()).hexdigest()[:32] for text in prompts}
    if missing := [text for text, path in paths.items() if not path.exists()]:
        for text, vector in zip(missing, encode_texts(missing), strict=True):
            write_whole(paths[text], vector)
    return np.array([np.load(paths[text]) for text in prompts])


def knows_word(word: str) -> bool:
    """Whether the tokenizer has the word whole or in long pieces, as it does not have "asdfgh"."""
    tokens = _text_tower(_ready_towers()).tokens(word)
    pieces = tokens.index(tokens[-1])  # The rest is padding.
    return word.isalpha() and len(word) >= 3 * pieces - 2


def write_whole(path: Path, array: np.ndarray) -> None:
    """Save an array so that other processes see all of the file or none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with writing_whole(path) as file:
        # Given the file itself, NumPy reports a full disk without its error number.
        np.save(SimpleNamespace(write=file.write), array)


def on_all_cores(work: Callable[[T], R], inputs: Sequence[T]) -> list[R]:
    """A tower runs faster on several inputs at once than on one input split between cores."""
    if len(inputs) == 1:
        return [work(inputs[0])]
    with ThreadPoolExecutor(_cores()) as pool:
        return list(pool.map(work, inputs))


def _cores() -> int:
    return settings.STYLIST_VISION_THREADS or os.cpu_count() or 1


def _ready_towers() -> Path:
    if settings.STYLIST_VISION and (towers := model_files().usable_towers()):
        return towers
    raise ModelUnavailable(why_unavailable())


@lru_cache(maxsize=1)
def _image_tower(folder: Path) -> "ImageTower":
    from catalog.vision.network.towers import ImageTower

    return ImageTower(folder)


@lru_cache(maxsize=1)
def _text_tower(folder: Path) -> "TextTower":
    from catalog.vision.network.towers import TextTower

    return TextTower(folder, threads=min(_cores(), 2))  # A shopper waits on a single text.
