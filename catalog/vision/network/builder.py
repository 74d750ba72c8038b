"""Builds the image and text graphs from a checkpoint's weights."""

import shutil
from pathlib import Path

import numpy as np
import onnx
from PIL import Image

from catalog.vision.network import int8_products
from catalog.vision.network.checkpoint import Checkpoint, Layer
from catalog.vision.network.graph import Graph, Linear, Norm
from catalog.vision.network.int8_products import Product
from catalog.vision.network.layout import CONFIG_FILES, IMAGE_GRAPH, TEXT_GRAPH
from catalog.vision.network.smoothing import Spread, smooth
from catalog.vision.network.towers import (
    PIXELS,
    POOLED,
    TOKENS,
    Preprocessor,
    check_towers,
    gpu_providers,
    open_session,
    save_for_sharing,
)

# Twelve of the demo shop's drawings, as a row of squares.
CALIBRATION_PICTURES = Path(__file__).with_name("calibration.jpg")


def build_towers(source: Path, target: Path) -> None:
    """Turn a folder with a checkpoint into a folder with towers that have been seen to run."""
    (target / IMAGE_GRAPH).parent.mkdir(parents=True)
    for name in CONFIG_FILES:
        shutil.copyfile(source / name, target / name)
    if gpu_providers():
        onnx.save(_float_image_tower(source), target / IMAGE_GRAPH)
    else:
        save_for_sharing(_int8_image_tower(source).SerializeToString(), target / IMAGE_GRAPH)
    save_for_sharing(_text_tower(source).SerializeToString(), target / TEXT_GRAPH)
    check_towers(target)


class TowerGraph(Graph):
    """A graph with the parts that both towers are made of."""

    def __init__(self, weights: Checkpoint, input_name: str, dtype: type, shape: list[int]) -> None:
        super().__init__(input_name, dtype, shape)
        self.weights = weights
        # For each layer, the three activations that `smooth` needs to know.
        self.watched: list[tuple[str, str, str]] = []

    def norm(self, x: str, norm: Norm) -> str:
        return self.op("LayerNormalization", x, norm.gain, norm.bias, epsilon=self.weights.epsilon)

    def layer(self, x: str, layer: Layer, product: Product, last_product: Product) -> str:
        normed = self.norm(x, layer.attention_norm)
        parts = [product(self, normed, part) for part in (layer.query, layer.key, layer.value)]
        attended = self.op("MultiHeadAttention", *parts, num_heads=self.weights.heads)
        x = self.op("Add", x, product(self, attended, layer.mix))
        mlp_normed = self.norm(x, layer.mlp_norm)
        wide = self.op("FastGelu", product(self, mlp_normed, layer.widen))
        self.watched.append((normed, attended, mlp_normed))
        return self.op("Add", x, last_product(self, wide, layer.narrow))


def _text_tower(source: Path) -> onnx.ModelProto:
    """Coarser rounding than blockwise costs this tower its accuracy."""
    weights = Checkpoint(source, "text")
    positions = weights.tensor("embeddings.position_embedding.weight")
    graph = TowerGraph(weights, TOKENS, np.int64, [1, len(positions)])
    words = graph.op("Gather", weights.tensor("embeddings.token_embedding.weight"), graph.input)
    x = graph.op("Add", words, positions)
    for index in range(weights.depth):
        x = graph.layer(
            x, weights.layer(index), int8_products.blockwise_int8, int8_products.blockwise_int8
        )
    last_token = graph.op("Gather", x, np.array(-1), axis=1)
    normed = graph.norm(last_token, weights.norm("final_layer_norm"))
    return graph.finish({POOLED: graph.linear(normed, weights.linear("head"))})


def _float_image_tower(source: Path) -> onnx.ModelProto:
    """For a GPU, which has no kernels for the 8-bit products."""
    graph, x = _float_layers(source)
    return graph.finish({POOLED: _pool(graph, x)})


def _int8_image_tower(source: Path) -> onnx.ModelProto:
    spreads = _calibrate(source)
    graph, x = _embed_patches(source)
    for index, spread in enumerate(spreads):
        layer = smooth(graph.weights.layer(index), *spread)
        if index == 0:  # Rounding hurts the first layer far more than any other.
            x = graph.layer(x, layer, int8_products.blockwise_int8, int8_products.blockwise_int8)
        else:
            x = graph.layer(x, layer, int8_products.dynamic_int8, int8_products.per_token_int8)
    return graph.finish({POOLED: _pool(graph, x)})


def _calibrate(source: Path) -> list[list[Spread]]:
    """For each layer, the ranges that its activations take in float."""
    row = np.asarray(Image.open(CALIBRATION_PICTURES))
    pictures = map(Image.fromarray, np.hsplit(row, row.shape[1] // row.shape[0]))
    graph, _ = _float_layers(source)
    outputs = {f"watched_{name}": name for names in graph.watched for name in names}
    session = open_session(graph.finish(outputs).SerializeToString())
    preprocessor = Preprocessor.read(source)
    runs = [session.run(None, {PIXELS: preprocessor.pixels(picture)}) for picture in pictures]
    spreads = (Spread.of(np.stack(activation)) for activation in zip(*runs, strict=True))
    return [[next(spreads) for _ in names] for names in graph.watched]


def _float_layers(source: Path) -> tuple[TowerGraph, str]:
    graph, x = _embed_patches(source)
    for index in range(graph.weights.depth):
        x = graph.layer(x, graph.weights.layer(index), Graph.linear, Graph.linear)
    return graph, x


def _embed_patches(source: Path) -> tuple[TowerGraph, str]:
    """The patches do not overlap, so their convolution is one matrix product."""
    weights = Checkpoint(source, "vision")
    kernel = weights.tensor("embeddings.patch_embedding.weight")
    width, channels, patch, _ = kernel.shape
    side = Preprocessor.read(source).side
    across = side // patch
    graph = TowerGraph(weights, PIXELS, np.float32, [1, channels, side, side])
    pixels = graph.input
    if side % patch:  # As in the convolution, the pixels past the last whole patch are left out.
        pixels = graph.op("Slice", pixels, [0, 0], [across * patch] * 2, [2, 3])
    grid = graph.op("Reshape", pixels, [channels, across, patch, across, patch])
    by_patch = graph.op("Transpose", grid, perm=[1, 3, 0, 2, 4])
    patches = graph.op("Reshape", by_patch, [1, across * across, -1])
    offsets = weights.tensor("embeddings.position_embedding.weight") + weights.tensor(
        "embeddings.patch_embedding.bias"
    )
    return graph, graph.linear(patches, Linear(kernel.reshape(width, -1).T, offsets))


def _pool(graph: TowerGraph, x: str) -> str:
    """Attention pooling by one learned query.

    The query is a constant, so it folds into the keys' weights; and each head can average the
    tokens before projecting them, which projects one row instead of every token.
    """
    weights = graph.weights
    probe = weights.tensor("head.probe").ravel()
    by_head = (weights.heads, len(probe) // weights.heads, len(probe))
    to_query, to_key, to_value = np.split(weights.tensor("head.attention.in_proj_weight"), 3)
    query_bias, _, value_bias = np.split(weights.tensor("head.attention.in_proj_bias"), 3)
    query = (to_query @ probe + query_bias).reshape(by_head[:2]) / by_head[1] ** 0.5
    to_score = np.einsum("hd,hdw->hw", query, to_key.reshape(by_head))

    tokens = graph.op("Squeeze", graph.norm(x, weights.norm("post_layernorm")), [0])
    attention = graph.op("Softmax", graph.op("Gemm", to_score, tokens, transB=1))
    means = graph.op("Unsqueeze", graph.op("MatMul", attention, tokens), [1])
    values = graph.op("MatMul", means, to_value.reshape(by_head).transpose(0, 2, 1))
    attended = graph.op("Add", graph.op("Reshape", values, [1, -1]), value_bias)
    pooled = graph.linear(attended, weights.linear("head.attention.out_proj"))
    normed = graph.norm(pooled, weights.norm("head.layernorm"))
    wide = graph.op("FastGelu", graph.linear(normed, weights.linear("head.mlp.fc1")))
    return graph.op("Add", pooled, graph.linear(wide, weights.linear("head.mlp.fc2")))
