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
    blocks = layer.weight.T.reshape(outputs, -1, BLOCK)
    steps, scales = _round_to_int8(blocks, np.abs(blocks).max(axis=2))
    unsigned = (steps.astype(np.int16) + 128).astype(np.uint8)
    arguments = (x, unsigned, scales, "", "", layer.bias)
    return graph.op(
        "MatMulNBits", *arguments, K=inputs, N=outputs, bits=8, block_size=BLOCK, accuracy_level=4
    )


def dynamic_int8(graph: Graph, x: str, layer: Linear) -> str:
    """Weights get a scale for each output, and all activations share one, found at run time."""
    steps, scales = _round_by_output(layer.weight)
    return graph.op("DynamicQuantizeMatMul", x, steps, scales, "", layer.bias)


def per_token_int8(graph: Graph, x: str, layer: Linear) -> str:
    """For the output of GELU, where a few tokens are hundreds of times larger than the rest."""
    peaks = graph.op("Max", graph.op("ReduceMax", x, [-1]), np.array(1, np.float32))
    return _levelled_product(graph, x, layer, peaks)


def signed_per_token_int8(graph: Graph, x: str, layer: Linear) -> str:
    """The same for activations that reach as far below zero as above it."""
    peaks = graph.op("ReduceMax", graph.op("Abs", x), [-1])
    return _levelled_product(graph, x, layer, graph.op("Max", peaks, np.array(1e-6, np.float32)))


def _levelled_product(graph: Graph, x: str, layer: Linear, peaks: str) -> str:
    steps, scales = _round_by_output(layer.weight)
    levelled = graph.op("Mul", x, graph.op("Reciprocal", peaks))
    product = graph.op("DynamicQuantizeMatMul", levelled, steps, scales)
    return graph.op("Add", graph.op("Mul", product, peaks), layer.bias)


def _round_by_output(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """x86 processors without VNNI add each two neighbouring products in 16 bits. That cannot
    overflow if the sum of the two weights fits in a byte too, which costs less than a whole bit."""
    reach = np.maximum(np.abs(weight).max(axis=0), np.abs(weight[::2] + weight[1::2]).max(axis=0))
    steps, scales = _round_to_int8(weight.T, reach)
    return steps.T, scales


def _round_to_int8(weight: np.ndarray, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row along the last axis is scaled so that its `reach` is 127."""
    scales = np.maximum(reach, 1e-12) / 127
    return np.rint(weight / scales[..., None]).astype(np.int8), scales
