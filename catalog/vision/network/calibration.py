"""Sample inputs, and what a tower does with them before it is rounded coarsely."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from catalog.vision.network.smoothing import Spread
from catalog.vision.network.tower_graph import TowerGraph
from catalog.vision.network.towers import POOLED, open_session

# Twelve of the demo shop's drawings, as a row of squares.
_PICTURES = Path(__file__).with_name("calibration.jpg")
SAMPLE_TEXTS = (
    "jeans",
    "a photo of a red dress.",
    "black leather ankle boots",
    "navy wool coat with a hood for winter",
    "something to wear to a summer wedding",
    "a photo of a man wearing a striped cotton shirt with short sleeves",
)

Inputs = list[dict[str, np.ndarray]]


def sample_pictures() -> list[Image.Image]:
    row = np.asarray(Image.open(_PICTURES))
    return list(map(Image.fromarray, np.hsplit(row, row.shape[1] // row.shape[0])))


@dataclass(frozen=True)
class Calibration:
    inputs: Inputs
    vectors: np.ndarray
    spreads: list[list[Spread]]  # for each layer, the ranges that its activations take

    @classmethod
    def of(cls, graph: TowerGraph, pooled: str, inputs: Inputs) -> "Calibration":
        watched = {f"watched_{name}": name for names in graph.watched for name in names}
        session = open_session(graph.finish({POOLED: pooled} | watched).SerializeToString())
        vectors, *activations = zip(*(session.run(None, one) for one in inputs), strict=True)
        spreads = (Spread.of(np.stack(activation)) for activation in activations)
        by_layer = [[next(spreads) for _ in names] for names in graph.watched]
        return cls(inputs, np.concatenate(vectors), by_layer)

    def mean_cosine(self, model: bytes) -> float:
        """How close another graph of the same tower comes."""
        session = open_session(model)
        vectors = np.concatenate([session.run(None, one)[0] for one in self.inputs])
        lengths = np.linalg.norm(vectors, axis=1) * np.linalg.norm(self.vectors, axis=1)
        return float(np.mean(np.vecdot(vectors, self.vectors) / lengths))
