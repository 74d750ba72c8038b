"""The classifier, on planted clusters."""

import numpy as np
import pytest
from scipy.special import softmax

from catalog.vision.tagging.head_fit import fit_head
from catalog.vision.tagging.heads import Prompts, likeness

WIDTH = 48
AXES = np.eye(WIDTH, dtype=np.float32)


def near(*axes, count, noise=0.06, seed=0):
    """Photos share axis 0, as real ones share much of their direction."""
    points = AXES[[0, *axes]].sum(axis=0) + np.random.default_rng([seed, *axes]).normal(
        0, noise, (count, WIDTH)
    )
    return (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)


def fit(groups, products=None):
    """Three values whose prompts point faintly along axes 1 to 3. A group is (photos, value)."""
    photos = np.concatenate([group for group, _ in groups])
    values = np.concatenate([[-1 if value is None else value] * len(g) for g, value in groups])
    head, held_out = fit_head(
        values=["a", "b", "c"],
        prompts=Prompts(AXES[1:4] * 0.06, np.arange(3), np.zeros(3)),
        sharpness=1,
        photos=photos,
        kernel=likeness(photos, photos),
        labels=(values[:, None] == np.arange(3)).astype(np.float32),
        products=np.arange(len(photos)) if products is None else products,
    )
    return lambda new: softmax(head.log_odds(new, likeness(new, photos)), axis=1), held_out


def test_with_no_labels_the_prompts_decide():
    chances, _ = fit([(near(1, count=0), None)])
    assert chances(near(2, count=20)).argmax(axis=1).tolist() == [1] * 20


def test_labels_overrule_a_misleading_prompt():
    chances, _ = fit([(near(1, 7, count=30), 1), (near(1, 8, count=30), 0)])
    assert (chances(near(1, 7, count=20, seed=1))[:, 1] > 0.85).all()


def test_a_value_with_two_examples_works_beside_values_with_hundreds():
    chances, _ = fit([(near(1, count=200), 0), (near(2, count=200), 1), (near(9, count=2), 2)])
    assert chances(near(9, count=20, seed=1)).argmax(axis=1).tolist() == [2] * 20


def test_labelling_one_kind_of_garment_teaches_nothing_about_another():
    chances, _ = fit([(near(1, count=60), 0), (near(2, count=60), None)])
    assert chances(near(2, count=20, seed=1)).argmax(axis=1).tolist() == [1] * 20


def test_confidence_matches_how_often_labels_agree():
    chances, _ = fit([(near(1, count=280), 0), (near(1, count=120, seed=1), 1)])
    assert chances(near(1, count=200, seed=2)).max(axis=1).mean() == pytest.approx(0.7, abs=0.08)


def test_a_products_other_colours_do_not_flatter_the_held_out_score():
    photos = near(count=120, noise=1)
    groups = [
        (np.repeat(photos[part], 3, axis=0), value)
        for value, part in enumerate(np.split(np.arange(120), 3))
    ]
    _, held_out = fit(groups, products=np.arange(360) // 3)
    assert (held_out.argmax(axis=1) == np.arange(360) // 120).mean() < 0.5
