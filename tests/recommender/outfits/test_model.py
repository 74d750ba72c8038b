import numpy as np
import pytest

from recommender.outfits.matching import pairing
from recommender.outfits.matching.compatibility import Model
from recommender.outfits.matching.pairing import TrainingLook
from tests.outfits import garments_of, index_of

FAMILIES, EACH = 4, 120
TOPS, BOTTOMS = np.arange(EACH), np.arange(EACH, 2 * EACH)
FAMILY = np.arange(2 * EACH) % FAMILIES
ROWS = [{"item": "Top"}] * EACH + [{"item": "Bottom"}] * EACH
IDS = np.arange(len(ROWS))
WORN = 80  # of each slot; the others are new arrivals

_rng = np.random.default_rng(0)
PHOTOS = _rng.normal(size=(FAMILIES, 24))[FAMILY] + _rng.normal(0, 0.4, (len(ROWS), 24))
# The shop's secret: a top goes with the next family's bottom, not with the one that it resembles.
GOES = (FAMILY[TOPS, None] + 1) % FAMILIES == FAMILY[BOTTOMS]
LESSONS = [
    TrainingLook([top, EACH + _rng.choice(np.flatnonzero(GOES[top, :WORN]))])
    for top in list(range(WORN)) * 3
]


def best_matches(scores):
    """The family of the best new bottom for each new top, as steps from the top's own."""
    return (FAMILY[BOTTOMS[WORN:]][scores.argmax(axis=1)] - FAMILY[TOPS[WORN:]]) % FAMILIES


def test_with_no_looks_like_goes_with_like():
    scores = index_of(ROWS, PHOTOS).compatibility(TOPS[WORN:], BOTTOMS[WORN:])
    assert (best_matches(scores) == 0).all()


@pytest.mark.parametrize("landmarks", [1000, 100])
def test_looks_teach_a_pairing_that_carries_over_to_new_garments(monkeypatch, landmarks):
    monkeypatch.setattr(pairing, "_MOST_LANDMARKS", landmarks)
    outfit_index = index_of(ROWS, PHOTOS, LESSONS)
    by_codes = [
        outfit_index.hashing.agreement(
            outfit_index.codes[BOTTOMS[WORN:]], outfit_index.codes[[top]]
        )
        for top in TOPS[WORN:]
    ]
    assert (best_matches(outfit_index.compatibility(TOPS[WORN:], BOTTOMS[WORN:])) == 1).mean() > 0.9
    assert (best_matches(np.array(by_codes)) == 1).mean() > 0.9


def test_with_no_photos_looks_teach_through_attributes():
    rows = [row | {"material": f"Cloth {family}"} for row, family in zip(ROWS, FAMILY, strict=True)]
    scores = index_of(rows, None, LESSONS).compatibility(TOPS[WORN:], BOTTOMS[WORN:])
    assert (best_matches(scores) == 1).all()


def test_with_neither_the_occasion_decides():
    rows = [{"item": i, "occasion": o} for i in ("Top", "Bottom") for o in ("Sport", "Smart")]
    scores = index_of(rows).compatibility(np.array([0, 1]), np.array([2, 3]))
    assert scores.argmax(axis=1).tolist() == [0, 1]


def test_agreement_is_the_weighted_hamming_distance_turned_over():
    outfit_index = index_of(ROWS, PHOTOS, LESSONS)
    weights, bits = outfit_index.hashing.weights, np.unpackbits(outfit_index.codes, axis=1)
    assert bits.shape[1] == 128
    assert weights.std() > 0
    expected = weights.sum() - 2 * (bits != bits[7]) @ weights
    assert outfit_index.hashing.agreement(
        outfit_index.codes, outfit_index.codes[[7]]
    ) == pytest.approx(expected, abs=1e-4)


def test_learning_in_blocks_changes_no_score(monkeypatch):
    whole = index_of(ROWS, PHOTOS, LESSONS).compatibility(TOPS, BOTTOMS)
    monkeypatch.setattr(pairing, "_BLOCK", 25)
    in_blocks = index_of(ROWS, PHOTOS, LESSONS).compatibility(TOPS, BOTTOMS)
    assert in_blocks == pytest.approx(whole, abs=0.01)


def test_a_model_places_garments_after_vision_is_turned_off():
    model = Model.fit(garments_of(ROWS, PHOTOS), IDS, LESSONS)
    vectors = model.place(garments_of(ROWS), IDS).vectors
    assert vectors.shape == (len(ROWS), model.width)
    assert np.isfinite(vectors).all()


@pytest.mark.parametrize(
    ("items", "training_looks"),
    [
        ([], []),
        (["Top"], []),
        (["Top", ""], [TrainingLook([0, 1])]),
        (["Top", "Top"], [TrainingLook([0, 1])]),
        (["Top", "Bottom"], [TrainingLook([0, 1])] * 500),
    ],
)
def test_the_smallest_shops_can_be_trained(items, training_looks):
    outfit_index = index_of([{"item": item} for item in items], None, training_looks)
    assert np.isfinite(outfit_index.vectors.large).all()
