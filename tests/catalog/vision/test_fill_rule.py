"""Which guesses are filled in, on held-out answers that are known in advance."""

import numpy as np
import pytest

from catalog.vision.tagging.fill_rule import prompts_suffice, prove


def guesses(*groups, values=2):
    """A group is (how many, confidence, how many are wrong). Guesses take the values in turn."""
    confidences = np.concatenate([[confidence] * count for count, confidence, _ in groups])
    is_wrong = np.concatenate([np.arange(count) < wrong for count, _, wrong in groups])
    guessed = np.arange(len(confidences)) % values
    return np.eye(4)[guessed] * confidences[:, None], np.eye(4)[(guessed + is_wrong) % values]


def proof_of(chances, labels):
    return prove(chances=chances, labels=labels, likeness=np.full([len(labels)] * 2, 0.8))


@pytest.mark.parametrize(
    ("groups", "least"),
    [
        ([(100, 0.99, 1), (100, 0.86, 4), (100, 0.8, 0)], 0.86),
        ([(100, 0.99, 1), (100, 0.86, 40)], 0.99),
        ([(400, 0.99, 60)], np.inf),  # sure of itself, and wrong too often
        ([(100, 0.99, 9)], np.inf),  # over nine in ten, but perhaps by luck
        ([(20, 0.99, 0)], np.inf),  # too few to tell
        ([(25, 0.99, 0)], 0.99),
    ],
)
def test_guesses_are_filled_from_the_confidence_at_which_they_proved_right(groups, least):
    assert proof_of(*guesses(*groups)).confidence == least


def test_labels_that_are_all_the_same_prove_nothing():
    assert proof_of(*guesses((300, 0.99, 0), values=1)).confidence == np.inf


def test_a_proof_covers_neither_a_rare_value_nor_a_photo_unlike_the_examples():
    chances, labels = guesses((100, 0.9, 0))
    chances[:2] = labels[:2] = [0, 0, 1, 0]
    photos = [
        ([0.95, 0, 0, 0], 0.8),
        ([0.88, 0, 0, 0], 0.8),
        ([0, 0, 1, 0], 1),
        ([1, 0, 0, 0], 0.7),
    ]
    covered = proof_of(chances, labels).covers(
        np.array([chances for chances, _ in photos]),
        np.array([[likeness] * 100 for _, likeness in photos]),
    )
    assert covered.tolist() == [True, False, False, False]


@pytest.mark.parametrize(
    ("attribute", "value", "with_labels", "without", "is_filled"),
    [
        ("item", "Shoes", 0.9, 0.9, True),
        ("item", "Shoes", 0.9, 0.5, False),
        ("item", "Shoes", 0.5, 0.9, False),
        ("colour", "Black", 0.9, 0.9, True),
        ("colour", "Blue", 1, 1, False),
        ("material", "Silk", 1, 1, False),
    ],
)
def test_prompts_suffice_only_for_reliable_values(
    attribute, value, with_labels, without, is_filled
):
    chances, by_prompts = (np.array([[chance, 1 - chance]]) for chance in (with_labels, without))
    assert prompts_suffice(attribute, [value, "Other"], chances, by_prompts) == [is_filled]
