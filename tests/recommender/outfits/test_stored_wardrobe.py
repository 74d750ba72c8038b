import numpy as np
import pytest

from catalog.models import Garment
from core.versions import bump
from recommender.outfits import stored_wardrobe
from recommender.outfits.composer import OutfitComposer
from recommender.outfits.described_garments import describe_garments
from recommender.outfits.looks import add_look
from recommender.outfits.matching.stacked_rows import StackedRows
from recommender.outfits.models import OUTFIT_MODEL, OutfitFit
from recommender.outfits.retrain import retrain_outfits
from recommender.outfits.stored_wardrobe import current_wardrobe
from tests.factories import make_garment
from tests.outfits import stock_shop


@pytest.fixture
def look(db):
    stock = stock_shop()
    ids = [stock["Female", name].pk for name in ("White shirt", "Black shorts", "Blue boots")]
    add_look(name="", garment_ids=ids)
    return ids


def retire(pk):
    Garment.objects.filter(pk=pk).update(status=Garment.Status.RETIRED)


def test_new_garments_are_placed_as_the_training_placed_the_others(look):
    retrain_outfits()
    stored = current_wardrobe()
    afresh = stored.model.place(*reversed(describe_garments(look)[:2])).vectors
    assert stored.outfit_index.vectors[stored.rows_of(sorted(look))] == pytest.approx(
        afresh, abs=1e-3
    )


def test_a_new_garment_is_offered_before_the_next_training_and_nothing_is_copied(look):
    retrain_outfits()
    vectors = current_wardrobe().outfit_index.vectors.large
    skirt = make_garment(
        name="Red skirt", gender="Female", item="Bottom", style="Skirt", colour="Red"
    )
    [outfit] = OutfitComposer(None, prompt="a red skirt").outfits(1)
    assert skirt.pk in outfit.garment_ids
    assert current_wardrobe().outfit_index.vectors.large is vectors
    assert not vectors.flags.writeable


def test_a_correction_counts_before_the_next_training(look):
    retrain_outfits()
    Garment.objects.filter(pk=look[0]).update(item="Dress", style="", sources={"item": "staff"})
    [outfit] = OutfitComposer(None, around=look[0], prompt="no shorts").outfits(1)
    items = Garment.objects.filter(pk__in=outfit.garment_ids).values_list("item", flat=True)
    assert "Shoes" in items
    assert "Bottom" not in items
    assert (current_wardrobe().ids == look[0]).sum() == 1


def test_a_retired_garment_teaches_and_can_be_built_on_but_is_not_kept(look):
    retire(look[0])
    retrain_outfits()
    assert look[0] in current_wardrobe().model.pairing.ids
    assert look[0] not in current_wardrobe().ids
    [around] = OutfitComposer(None, around=look[0]).outfits(1)
    assert set(around.garment_ids) == set(look)
    assert look[0] in OutfitComposer(None, shown=look).swap(look, look[2])
    assert not any(outfit.is_look for outfit in OutfitComposer(None).outfits(3))


def test_a_lost_file_is_written_again_from_the_database(look, settings):
    retrain_outfits()
    before = OutfitComposer(None).outfits(3)
    [path] = settings.DATA_DIR.glob("cache/outfits-*")
    path.unlink()
    bump(OUTFIT_MODEL)
    assert OutfitComposer(None).outfits(3) == before
    assert path.exists()


def test_the_training_of_another_release_is_replaced(look, monkeypatch):
    OutfitFit.objects.create(pk=1, look_count=0, fingerprint="0" * 64, arrays=b"unreadable")
    monkeypatch.setattr(stored_wardrobe, "MOST_UNTRAINED", 10)
    assert len(current_wardrobe().ids) == 10
    retrain_outfits()
    assert len(current_wardrobe().ids) == Garment.objects.count()


def test_an_empty_shop_can_be_trained_and_then_stocked(db):
    retrain_outfits()
    stock_shop()
    assert len(OutfitComposer(None).outfits(3)) == 3


def test_stacked_rows_act_as_one_matrix():
    matrix = np.random.default_rng(0).normal(size=(9, 4))
    stacked = StackedRows(matrix[:5]) + StackedRows(matrix[5:6]) + StackedRows(matrix[6:])
    assert (stacked[[8, 0, 5, 4]] == matrix[[8, 0, 5, 4]]).all()
    assert stacked @ matrix[0] == pytest.approx(matrix @ matrix[0])
