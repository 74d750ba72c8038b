"""Reads one tower of a SigLIP checkpoint in the layout that Hugging Face publishes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import safe_open

from catalog.vision.network.graph import Linear, Norm
from catalog.vision.network.layout import WEIGHTS, tower_config


@dataclass(frozen=True)
class Layer:
    """The weights of one transformer layer."""

    attention_norm: Norm
    query: Linear
    key: Linear
    value: Linear
    mix: Linear
    mlp_norm: Norm
    widen: Linear
    narrow: Linear


class Checkpoint:
    def __init__(self, folder: Path, tower: str) -> None:
        config = tower_config(folder, tower)
        self.heads: int = config["num_attention_heads"]
        self.depth: int = config["num_hidden_layers"]
        self.epsilon: float = config["layer_norm_eps"]
        self._prefix = f"{tower}_model."
        self._file = safe_open(folder / WEIGHTS, framework="np")

    def tensor(self, name: str) -> np.ndarray:
        return self._file.get_tensor(self._prefix + name).astype(np.float32, copy=False)

    def linear(self, name: str) -> Linear:
        return Linear(self.tensor(f"{name}.weight").T, self.tensor(f"{name}.bias"))

    def norm(self, name: str) -> Norm:
        return Norm(self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"))

    def layer(self, index: int) -> Layer:
        name = f"encoder.layers.{index}"
        return Layer(
            attention_norm=self.norm(f"{name}.layer_norm1"),
            query=self.linear(f"{name}.self_attn.q_proj"),
            key=self.linear(f"{name}.self_attn.k_proj"),
            value=self.linear(f"{name}.self_attn.v_proj"),
            mix=self.linear(f"{name}.self_attn.out_proj"),
            mlp_norm=self.norm(f"{name}.layer_norm2"),
            widen=self.linear(f"{name}.mlp.fc1"),
            narrow=self.linear(f"{name}.mlp.fc2"),
        )
