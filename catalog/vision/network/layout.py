"""The files of a model folder, named as on Hugging Face, and the settings in them."""

import json
from pathlib import Path
from typing import Any

WEIGHTS = "model.safetensors"
IMAGE_GRAPH = "onnx/vision_model.onnx"
TEXT_GRAPH = "onnx/text_model.onnx"
# An empty file that marks graphs whose 8-bit products are exact on every processor.
NO_OVERFLOW = "onnx/no_overflow"
CONFIG_FILES = (
    "config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
)

# config.json leaves out whatever equals the base model's value.
BASE_CONFIG = {
    "num_attention_heads": 12,
    "num_hidden_layers": 12,
    "layer_norm_eps": 1e-6,
    "max_position_embeddings": 64,
}


def tower_config(folder: Path, tower: str) -> dict[str, Any]:
    """`tower` is "vision" or "text"."""
    config = json.loads((folder / "config.json").read_bytes())
    # SigLIP 2 calls itself "siglip" too, but for its NaFlex models, whose resolution varies.
    if (kind := config.get("model_type", "siglip")) != "siglip":
        raise ValueError(f"it is of the type {kind}, not a SigLIP model of fixed resolution.")
    return BASE_CONFIG | config[f"{tower}_config"]
