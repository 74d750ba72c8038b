"""The transformer layer that both towers are made of."""

from dataclasses import dataclass, replace

import numpy as np

from catalog.vision.network.checkpoint import Checkpoint, Layer
from catalog.vision.network.graph import Graph, Norm
from catalog.vision.network.int8_products import Product
from catalog.vision.network.token_groups import (
    Tokens,
    attention_bias,
    attention_weights,
    merge_tokens,
)


@dataclass(frozen=True)
class Products:
    """How a layer multiplies by each of its weights."""

    after_norm: Product  # query, key, value and widen
    mix: Product
    narrow: Product


class TowerGraph(Graph):
    def __init__(self, weights: Checkpoint, input_name: str, dtype: type, shape: list[int]) -> None:
        super().__init__(input_name, dtype, shape)
        self.weights = weights
        # For each layer, the three activations that `smooth` needs to know.
        self.watched: list[tuple[str, str, str]] = []

    def norm(self, x: str, norm: Norm) -> str:
        return self.op("LayerNormalization", x, norm.gain, norm.bias, epsilon=self.weights.epsilon)

    def layer(self, tokens: Tokens, layer: Layer, products: Products, merge_to: int = 0) -> Tokens:
        """With `merge_to`, only that many tokens go on from the attention to the MLP."""
        normed = self.norm(tokens.vectors, layer.attention_norm)
        query, key, value = (
            products.after_norm(self, normed, part)
            for part in (layer.query, layer.key, layer.value)
        )
        arguments = (query, key, value, "", "", attention_bias(self, tokens))
        attended = self.op("MultiHeadAttention", *arguments, num_heads=self.weights.heads)
        tokens = self._add(tokens, products.mix(self, attended, layer.mix))
        if merge_to:
            tokens = merge_tokens(
                self,
                tokens,
                count=merge_to,
                normed=self.norm(tokens.vectors, layer.mlp_norm),
                attention=self._attention(tokens, query, key, len(layer.key.bias)),
            )
        mlp_normed = self.norm(tokens.vectors, layer.mlp_norm)
        wide = self.op("FastGelu", products.after_norm(self, mlp_normed, layer.widen))
        self.watched.append((normed, attended, mlp_normed))
        return self._add(tokens, products.narrow(self, wide, layer.narrow))

    def _add(self, tokens: Tokens, change: str) -> Tokens:
        return replace(tokens, vectors=self.op("Add", tokens.vectors, change))

    def _attention(self, tokens: Tokens, query: str, key: str, width: int) -> str:
        """The weights that the fused attention uses but does not give out."""
        by_head = [tokens.count, self.weights.heads, width // self.weights.heads]
        queries = self.op("Transpose", self.op("Reshape", query, by_head), perm=[1, 0, 2])
        keys = self.op("Transpose", self.op("Reshape", key, by_head), perm=[1, 2, 0])
        scale = np.array(by_head[2] ** -0.5, np.float32)
        scores = self.op("Mul", self.op("MatMul", queries, keys), scale)
        return attention_weights(self, tokens, scores)
