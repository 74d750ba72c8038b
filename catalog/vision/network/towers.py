"""Runs the image and text towers. Callers may use either from several threads at once."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image
from tokenizers import Tokenizer

from catalog.vision.network.layout import IMAGE_GRAPH, NO_OVERFLOW, TEXT_GRAPH, tower_config

# The names that Hugging Face's own ONNX exports use, so that those run here too.
PIXELS, TOKENS, POOLED = "pixel_values", "input_ids", "pooler_output"

CPU = "CPUExecutionProvider"
GPUS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")

# SigLIP was trained without punctuation. Its tokenizer.json drops all but these three.
LEFT_IN_BY_TOKENIZER = str.maketrans("", "", "/<>")


def gpu_providers() -> list[str]:
    return [provider for provider in GPUS if provider in onnxruntime.get_available_providers()]


def open_session(
    model: Path | bytes,
    providers: Sequence[str] = (),
    threads: int = 1,
    *,
    may_overflow: bool = False,
) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if may_overflow:  # Without VNNI, the process then makes its own slower, unsigned weights.
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(model, options, providers=[*providers, CPU])


def save_for_sharing(model: bytes, path: Path) -> None:
    """Save a graph with its weights beside it, already packed as the runtime's kernels want them.

    Sessions then map that file instead of copying it, so all processes share one copy in memory.
    On another kind of processor the packing does not match, and the runtime packs its own.
    """
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(path)
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.add_session_config_entry(
        "session.optimized_model_external_initializers_file_name", f"{path.name}_data"
    )
    options.add_session_config_entry("session.save_external_prepacked_constant_initializers", "1")
    onnxruntime.InferenceSession(model, options, providers=[CPU])


def _open_tower(
    folder: Path, graph: str, providers: Sequence[str] = (), threads: int = 1
) -> onnxruntime.InferenceSession:
    may_overflow = not (folder / NO_OVERFLOW).exists()
    return open_session(folder / graph, providers, threads, may_overflow=may_overflow)


@dataclass(frozen=True)
class Preprocessor:
    side: int
    resample: Image.Resampling
    gain: np.ndarray
    offset: np.ndarray

    @classmethod
    def read(cls, folder: Path) -> "Preprocessor":
        config = json.loads((folder / "preprocessor_config.json").read_bytes())
        mean, deviation = np.array([config["image_mean"], config["image_std"]], np.float32)
        return cls(
            side=config["size"]["height"],
            resample=Image.Resampling(config["resample"]),
            gain=(config["rescale_factor"] / deviation).reshape(1, 3, 1, 1),
            offset=(-mean / deviation).reshape(1, 3, 1, 1),
        )

    def pixels(self, image: Image.Image) -> np.ndarray:
        """An RGB image as (1, 3, side, side). It is squashed, not cropped, as in training."""
        square = np.asarray(image.resize((self.side, self.side), self.resample))
        return square.transpose(2, 0, 1)[None].astype(np.float32, "C") * self.gain + self.offset


class ImageTower:
    def __init__(self, folder: Path) -> None:
        self._preprocessor = Preprocessor.read(folder)
        self._session = _open_tower(folder, IMAGE_GRAPH, gpu_providers())

    def encode(self, image: Image.Image) -> np.ndarray:
        return _unit_vector(self._session, {PIXELS: self._preprocessor.pixels(image)})


class TextTower:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        config = json.loads((folder / "tokenizer_config.json").read_bytes())
        # SigLIP 2's tokenizer states no real limit, so the tower's own has to be read as well.
        positions = tower_config(folder, "text")["max_position_embeddings"]
        length, padding = min(config["model_max_length"], positions), config["pad_token"]
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(length)
        self._tokenizer.enable_padding(length=length, pad_id=self._tokenizer.token_to_id(padding))
        self._session = _open_tower(folder, TEXT_GRAPH, threads=threads)

    def tokens(self, text: str) -> list[int]:
        """Every SigLIP was trained on lower case, but SigLIP 2's tokenizer keeps capitals."""
        return self._tokenizer.encode(text.lower().translate(LEFT_IN_BY_TOKENIZER)).ids

    def encode(self, text: str) -> np.ndarray:
        return _unit_vector(self._session, {TOKENS: np.array([self.tokens(text)], np.int64)})


def check_towers(folder: Path) -> None:
    """Raises ValueError unless both towers run, and give vectors that can be compared."""
    image = _try_tower("image", lambda: ImageTower(folder).encode(Image.new("RGB", (8, 8), "red")))
    text = _try_tower("text", lambda: TextTower(folder).encode("A red dress"))
    if len(image) != len(text):
        raise ValueError(f"it gives {len(image)} numbers for a photo and {len(text)} for a text.")


def _try_tower(name: str, encode: Callable[[], np.ndarray]) -> np.ndarray:
    try:
        return np.asarray_chkfinite(encode())
    except Exception as error:  # The tokenizer and the runtime raise plain exceptions.
        raise ValueError(f"its {name} tower does not run: {error}") from error


def _unit_vector(
    session: onnxruntime.InferenceSession, inputs: dict[str, np.ndarray]
) -> np.ndarray:
    [[vector]] = session.run([POOLED], inputs)
    return vector / np.linalg.norm(vector)
