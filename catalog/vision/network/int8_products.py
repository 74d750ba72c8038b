"""Ways to multiply activations by a layer's weights, each with its own trade of speed and error.

Every function takes (graph, x, layer) and returns `x @ weight + bias` for x of (1, tokens, inputs).
"""

from collections.abc import Callable

import numpy as np

from catalog.vision.network.graph import Graph, Linear

Product = Callable[[Graph, str, Linear], str]

BLOCK = 64


def blockwise_int8(graph: Graph, x: str, layer: Linear) -> str:
    """Weights and activations get a scale for each block of inputs: slower, but nearly exact."""
    inputs, outputs = layer.weight.shape
    steps, scales = _round_to_int8(layer.weight.T.reshape(outputs, -1, BLOCK), axis=2)
    unsigned = (steps.astype(np.int16) + 128).astype(np.uint8)
    arguments = (x, unsigned, scales, "", "", layer.bias)
    return graph.op(
        "MatMulNBits", *arguments, K=inputs, N=outputs, bits=8, block_size=BLOCK, accuracy_level=4
    )


def dynamic_int8(graph: Graph, x: str, layer: Linear) -> str:
    """Weights get a scale for each output, and all activations share one, found at run time."""
    steps, scales = _round_to_int8(layer.weight, axis=0)
    return graph.op("DynamicQuantizeMatMul", x, steps, scales, "", layer.bias)


def per_token_int8(graph: Graph, x: str, layer: Linear) -> str:
    """For the output of GELU, where a few tokens are hundreds of times larger than the rest."""
    steps, scales = _round_to_int8(layer.weight, axis=0)
    peaks = graph.op("Max", graph.op("ReduceMax", x, [-1]), np.array(1, np.float32))
    levelled = graph.op("Mul", x, graph.op("Reciprocal", peaks))
    product = graph.op("DynamicQuantizeMatMul", levelled, steps, scales)
    return graph.op("Add", graph.op("Mul", product, peaks), layer.bias)


def _round_to_int8(weight: np.ndarray, *, axis: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(weight).max(axis=axis, keepdims=True), 1e-12) / 127
    return np.rint(weight / scales).astype(np.int8), scales.squeeze(axis)
