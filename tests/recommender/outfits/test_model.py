import numpy as np
import pytest

from recommender.outfits.matching import pairing
from recommender.outfits.matching.model import Model
from recommender.outfits.matching.pairing import Lesson
from recommender.outfits.matching.storing import Trained
from tests.outfits import garments_of, rail_of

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
    Lesson([top, EACH + _rng.choice(np.flatnonzero(GOES[top, :WORN]))])
    for top in list(range(WORN)) * 3
]


def best_matches(scores):
    """The family of the best new bottom for each new top, as steps from the top's own."""
    return (FAMILY[BOTTOMS[WORN:]][scores.argmax(axis=1)] - FAMILY[TOPS[WORN:]]) % FAMILIES


def test_with_no_looks_like_goes_with_like():
    scores = rail_of(ROWS, PHOTOS).compatibility(TOPS[WORN:], BOTTOMS[WORN:])
    assert (best_matches(scores) == 0).all()


@pytest.mark.parametrize("landmarks", [1000, 40])
def test_looks_teach_a_pairing_that_carries_over_to_new_garments(monkeypatch, landmarks):
    monkeypatch.setattr(pairing, "_MOST_LANDMARKS", landmarks)
    rail = rail_of(ROWS, PHOTOS, LESSONS)
    by_codes = [
        rail.hashing.agreement(rail.codes[BOTTOMS[WORN:]], rail.codes[[top]]) for top in TOPS[WORN:]
    ]
    assert (best_matches(rail.compatibility(TOPS[WORN:], BOTTOMS[WORN:])) == 1).mean() > 0.9
    assert (best_matches(np.array(by_codes)) == 1).mean() > 0.9


def test_with_no_photos_looks_teach_through_attributes():
    rows = [row | {"material": f"Cloth {family}"} for row, family in zip(ROWS, FAMILY, strict=True)]
    scores = rail_of(rows, None, LESSONS).compatibility(TOPS[WORN:], BOTTOMS[WORN:])
    assert (best_matches(scores) == 1).all()


def test_with_neither_the_occasion_decides():
    rows = [{"item": i, "occasion": o} for i in ("Top", "Bottom") for o in ("Sport", "Smart")]
    scores = rail_of(rows).compatibility(np.array([0, 1]), np.array([2, 3]))
    assert scores.argmax(axis=1).tolist() == [0, 1]


def test_agreement_is_the_weighted_hamming_distance_turned_over():
    rail = rail_of(ROWS, PHOTOS, LESSONS)
    weights, bits = rail.hashing.weights, np.unpackbits(rail.codes, axis=1)
    assert bits.shape[1] == 128
    assert weights.std() > 0
    expected = weights.sum() - 2 * (bits != bits[7]) @ weights
    assert rail.hashing.agreement(rail.codes, rail.codes[[7]]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("lessons", [[], LESSONS])
@pytest.mark.parametrize("photos", [PHOTOS, None], ids=["vision on", "vision turned off"])
def test_a_stored_model_places_new_garments_as_the_fresh_one_does(lessons, photos):
    garments = garments_of(ROWS, PHOTOS)
    model, old = Model.fit(garments, IDS, lessons), IDS[::2]
    trained = Trained(model, old, garments.traits.slots[old], model.place(garments[old], old))
    now = garments_of(ROWS, photos)

    placed = Trained.unpack(trained.pack()).place(now, IDS)

    assert placed.vectors[old] == pytest.approx(trained.placed.vectors, abs=1e-3)
    assert placed.vectors[1::2] == pytest.approx(model.place(now, IDS).vectors[1::2], abs=1e-4)


@pytest.mark.parametrize(
    ("items", "lessons"),
    [
        ([], []),
        (["Top"], []),
        (["Top", ""], [Lesson([0, 1])]),
        (["Top", "Top"], [Lesson([0, 1])]),
        (["Top", "Bottom"], [Lesson([0, 1])] * 500),
    ],
)
def test_the_smallest_shops_can_be_trained(items, lessons):
    rail = rail_of([{"item": item} for item in items], None, lessons)
    assert np.isfinite(rail.vectors).all()
