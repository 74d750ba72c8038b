"""Merges a photo's tokens into fewer, so that the later layers have less to do.

Most patches of a photo are background or more of the same cloth. A merged token counts in attention
as often as the patches that it stands for (Token Merging, Bolya et al. 2023).
"""

from dataclasses import dataclass

import numpy as np

from catalog.vision.network.graph import Graph

# The share of the patches that is left after these layers' attention. SigLIP gathers what it knows
# of the whole photo in a few background tokens by layer 4, and merging sooner destroys those.
SHARES_KEPT = {4: 0.56, 7: 0.33}


@dataclass(frozen=True)
class Tokens:
    """The names of a graph's results. `sizes` is empty while each token is a single patch."""

    vectors: str  # (1, count, width)
    count: int
    sizes: str = ""  # (count,)


def attention_bias(graph: Graph, tokens: Tokens) -> str:
    """What to add to attention scores so that each token counts by its size, or ""."""
    shape = [1, 1, tokens.count, tokens.count]
    return tokens.sizes and graph.op("Expand", graph.op("Log", tokens.sizes), shape)


def attention_weights(graph: Graph, tokens: Tokens, scores: str) -> str:
    """The softmax of scores whose last axis runs over the tokens."""
    if tokens.sizes:
        scores = graph.op("Add", scores, graph.op("Log", tokens.sizes))
    return graph.op("Softmax", scores)


def merge_tokens(
    graph: Graph, tokens: Tokens, *, count: int, normed: str, attention: str
) -> Tokens:
    """`count` tokens, each the mean of a group of like ones, weighted by the attention they drew.

    Likeness is judged on `normed`. `attention` holds the weights, shaped (heads, from, to).
    """
    sizes = tokens.sizes or np.ones(tokens.count, np.float32)
    drawn = graph.op("ReduceMean", graph.op("MatMul", sizes, attention), [0])
    members = _group(graph, normed, drawn, tokens.count, count)
    weights = graph.op("LpNormalization", graph.op("Mul", members, drawn), p=1)
    # A mean of vectors is shorter than they are, which would let the next layer change it too much.
    directions = graph.op("LpNormalization", graph.op("MatMul", weights, tokens.vectors))
    lengths = graph.op("MatMul", weights, graph.op("ReduceL2", tokens.vectors, [-1]))
    return Tokens(graph.op("Mul", directions, lengths), count, graph.op("MatMul", members, sizes))


def _group(graph: Graph, normed: str, drawn: str, total: int, count: int) -> str:
    """A (count, total) matrix of ones and zeros: which tokens belong to which group.

    A token leads a group if it draws much attention and is unlike every token that draws more.
    The others join the leader that they are most like.
    """
    one = np.array(1, np.float32)
    units = graph.op("LpNormalization", graph.op("Squeeze", normed, [0]))
    cosines = graph.op("Gemm", units, units, transB=1)
    untied = graph.op("Mul", drawn, np.linspace(1, 1.001, total, dtype=np.float32))
    draws_more = graph.op("Greater", graph.op("Transpose", untied), untied)
    nearest = graph.op("ReduceMax", graph.op("Where", draws_more, cosines, -one), [0])
    merits = graph.op("Mul", drawn, graph.op("Sub", one, nearest))
    leaders = graph.largest(graph.op("Squeeze", merits, [0]), count)
    # The identity keeps a leader in its own group even if another is just like it.
    likeness = graph.op("Add", cosines, np.eye(total, dtype=np.float32))
    return graph.op("Hardmax", graph.op("Gather", likeness, leaders), axis=0)
