import numpy as np
import pytest

from catalog.vision.network.graph import Graph
from catalog.vision.network.token_groups import Tokens, merge_tokens
from catalog.vision.network.towers import open_session


def merged(vectors, drawn, count):
    """The vectors and sizes that are left, where every token gives each its share of `drawn`."""
    vectors, drawn = np.array([vectors], np.float32), np.array(drawn, np.float32)
    graph = Graph("x", np.float32, list(vectors.shape))
    attention = graph.op("Identity", np.tile(drawn / drawn.sum(), (2, len(drawn), 1)))
    tokens = merge_tokens(
        graph, Tokens("x", len(drawn)), count=count, normed="x", attention=attention
    )
    model = graph.finish({"vectors": tokens.vectors, "sizes": tokens.sizes})
    [left], sizes = open_session(model.SerializeToString()).run(None, {"x": vectors})
    return left, sizes


def test_a_token_unlike_the_rest_survives_though_it_draws_little_attention():
    vectors, sizes = merged([[5, 0], [5, 0], [0, 2], [5, 0]], drawn=[9, 8, 1, 7], count=2)
    assert vectors == pytest.approx(np.array([[5, 0], [0, 2]]))
    assert sizes.tolist() == [3, 1]


def test_a_group_leans_to_the_token_that_draws_most_and_keeps_its_length():
    [vector], _ = merged([[10, 0], [0, 10]], drawn=[4, 3], count=1)
    assert vector == pytest.approx([8, 6])


@pytest.mark.parametrize("seed", range(5))
def test_every_token_joins_one_group_and_none_is_empty_even_among_ties(seed):
    rng = np.random.default_rng(seed)
    kinds = rng.normal(size=(1 + 3 * seed, 8))
    vectors, sizes = merged(rng.choice(kinds, 40), drawn=rng.integers(1, 3, 40), count=10)
    assert np.isfinite(vectors).all()
    assert sizes.sum() == 40
    assert sizes.min() >= 1
