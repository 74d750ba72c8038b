"""Builds the image and text graphs from a checkpoint's weights."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx

from catalog.vision.network.calibration import SAMPLE_TEXTS, Calibration, sample_pictures
from catalog.vision.network.checkpoint import Checkpoint
from catalog.vision.network.graph import Graph, Linear
from catalog.vision.network.int8_products import (
    blockwise_int8,
    dynamic_int8,
    per_token_int8,
    signed_per_token_int8,
)
from catalog.vision.network.layout import CONFIG_FILES, IMAGE_GRAPH, NO_OVERFLOW, TEXT_GRAPH
from catalog.vision.network.smoothing import Spread, smooth
from catalog.vision.network.token_groups import SHARES_KEPT, Tokens, attention_weights
from catalog.vision.network.tower_graph import Products, TowerGraph
from catalog.vision.network.towers import (
    PIXELS,
    POOLED,
    TOKENS,
    Preprocessor,
    TextTower,
    check_towers,
    gpu_providers,
    save_for_sharing,
)
from core.memory import give_back_free_memory

# The fastest graphs were chosen on the default model. Another gets slower ones if its vectors of
# the samples would fall below these mean cosines.
LEAST_IMAGE_COSINE = 0.97
LEAST_TEXT_COSINE = 0.999

FLOAT = Products(after_norm=Graph.linear, mix=Graph.linear, narrow=Graph.linear)
FINE = Products(after_norm=blockwise_int8, mix=blockwise_int8, narrow=blockwise_int8)
TEXT = Products(after_norm=signed_per_token_int8, mix=signed_per_token_int8, narrow=per_token_int8)
IMAGE = Products(after_norm=dynamic_int8, mix=dynamic_int8, narrow=per_token_int8)
# Rounding hurts the image tower's first layer far more than any other.
FIRST_IMAGE = Products(after_norm=dynamic_int8, mix=blockwise_int8, narrow=blockwise_int8)


def build_towers(source: Path, target: Path) -> None:
    """Turn a folder with a checkpoint into a folder with towers that have been seen to run."""
    (target / IMAGE_GRAPH).parent.mkdir(parents=True)
    (target / NO_OVERFLOW).touch()
    for name in CONFIG_FILES:
        shutil.copyfile(source / name, target / name)
    if gpu_providers():  # A GPU has no kernels for the 8-bit products.
        graph, pooled = _float_image_tower(source)
        onnx.save(graph.finish({POOLED: pooled}), target / IMAGE_GRAPH)
    else:
        save_for_sharing(_fastest_image_tower(source), target / IMAGE_GRAPH)
    save_for_sharing(_as_bytes(*_text_tower(source, FINE)), target / TEXT_GRAPH)
    check_towers(target)
    _speed_up_text_tower(source, target)
    give_back_free_memory()  # The worker would otherwise keep 0.7 GB.


def _as_bytes(graph: Graph, pooled: str) -> bytes:
    return graph.finish({POOLED: pooled}).SerializeToString()


def _speed_up_text_tower(source: Path, target: Path) -> None:
    """Calibrated on the fine tower, since a large model's text graph in float is past 2 GB."""
    texts = map(TextTower(target).tokens, SAMPLE_TEXTS)
    inputs = [{TOKENS: np.array([tokens], np.int64)} for tokens in texts]
    calibration = Calibration.of(*_text_tower(source, FINE), inputs)
    model = _as_bytes(*_text_tower(source, TEXT, calibration.spreads))
    if calibration.mean_cosine(model) >= LEAST_TEXT_COSINE:
        save_for_sharing(model, target / TEXT_GRAPH)


def _text_tower(
    source: Path, products: Products, spreads: list[list[Spread]] | None = None
) -> tuple[TowerGraph, str]:
    weights = Checkpoint(source, "text")
    positions = weights.tensor("embeddings.position_embedding.weight")
    graph = TowerGraph(weights, TOKENS, np.int64, [1, len(positions)])
    words = graph.op("Gather", weights.tensor("embeddings.token_embedding.weight"), graph.input)
    tokens = Tokens(graph.op("Add", words, positions), len(positions))
    for index in range(weights.depth):
        layer = weights.layer(index)
        tokens = graph.layer(tokens, smooth(layer, *spreads[index]) if spreads else layer, products)
    last_token = graph.op("Gather", tokens.vectors, np.array(-1), axis=1)
    normed = graph.norm(last_token, weights.norm("final_layer_norm"))
    return graph, graph.linear(normed, weights.linear("head"))


def _fastest_image_tower(source: Path) -> bytes:
    preprocessor = Preprocessor.read(source)
    inputs = [{PIXELS: preprocessor.pixels(picture)} for picture in sample_pictures()]
    calibration = Calibration.of(*_float_image_tower(source), inputs)
    model = _int8_image_tower(source, calibration.spreads, SHARES_KEPT)
    if calibration.mean_cosine(model) >= LEAST_IMAGE_COSINE:
        return model
    return _int8_image_tower(source, calibration.spreads, {})


def _int8_image_tower(
    source: Path, spreads: list[list[Spread]], shares_kept: Mapping[int, float]
) -> bytes:
    graph, patches = _embed_patches(source)
    tokens = patches
    for index, spread in enumerate(spreads):
        layer = smooth(graph.weights.layer(index), *spread)
        merge_to = round(shares_kept.get(index, 0) * patches.count)
        tokens = graph.layer(tokens, layer, IMAGE if index else FIRST_IMAGE, merge_to)
    return _as_bytes(graph, _pool(graph, tokens))


def _float_image_tower(source: Path) -> tuple[TowerGraph, str]:
    graph, tokens = _embed_patches(source)
    for index in range(graph.weights.depth):
        tokens = graph.layer(tokens, graph.weights.layer(index), FLOAT)
    return graph, _pool(graph, tokens)


def _embed_patches(source: Path) -> tuple[TowerGraph, Tokens]:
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
    vectors = graph.linear(patches, Linear(kernel.reshape(width, -1).T, offsets))
    return graph, Tokens(vectors, across * across)


def _pool(graph: TowerGraph, tokens: Tokens) -> str:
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

    rows = graph.op("Squeeze", graph.norm(tokens.vectors, weights.norm("post_layernorm")), [0])
    attention = attention_weights(graph, tokens, graph.op("Gemm", to_score, rows, transB=1))
    means = graph.op("Unsqueeze", graph.op("MatMul", attention, rows), [1])
    values = graph.op("MatMul", means, to_value.reshape(by_head).transpose(0, 2, 1))
    attended = graph.op("Add", graph.op("Reshape", values, [1, -1]), value_bias)
    pooled = graph.linear(attended, weights.linear("head.attention.out_proj"))
    normed = graph.norm(pooled, weights.norm("head.layernorm"))
    wide = graph.op("FastGelu", graph.linear(normed, weights.linear("head.mlp.fc1")))
    return graph.op("Add", pooled, graph.linear(wide, weights.linear("head.mlp.fc2")))
