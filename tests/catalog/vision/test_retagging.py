"""The indexer's work is in proportion to the change."""

import numpy as np
import pytest

from catalog.corrections import correct_garment
from catalog.models import Garment, Term
from catalog.sources import FILE, PHOTO
from catalog.vision.indexer import index_for_a_while
from catalog.vision.models import TAGGER, Guess, Indexing, TaggedGarment, TaggerFit
from catalog.vision.tagging import refit
from catalog.vision.tagging.current import current_tagger
from catalog.vision.tagging.tagger import Tagger
from catalog.vision.vectors import current_vectors
from catalog.vocabulary import edit_term
from core.versions import bump, stamps
from tests.catalog.vision.tiny_model import WIDTH, write_tiny_model
from tests.factories import make_garment
from tests.vision import plant_vectors

SIZE = 40


@pytest.fixture(scope="module")
def model_folder(tmp_path_factory):
    """Shared, so that the model is built and its prompts are encoded only once."""
    return write_tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture
def sweep(db, settings, model_folder, monkeypatch):
    """In a shop of labelled garments, runs the indexer and returns how many garments it tagged."""
    settings.STYLIST_VISION, settings.STYLIST_VISION_MODEL = True, str(model_folder)
    settings.STYLIST_MODEL_DIR = model_folder / "built"
    counts, tag = [], Tagger.tag
    monkeypatch.setattr(
        Tagger, "tag", lambda self, new, **known: counts.append(len(new)) or tag(self, new, **known)
    )

    def sweep():
        counts.clear()
        for _ in range(2):
            index_for_a_while(seconds=60)
        return sum(counts)

    add_garments(SIZE)
    assert sweep() == SIZE
    return sweep


def add_garments(count, colour="Red"):
    garments = [make_garment(colour=colour, sources={"colour": FILE}) for _ in range(count)]
    plant_vectors(garments, np.random.default_rng(count).normal(size=(count, WIDTH)))
    return garments


def test_a_change_of_price_or_stock_costs_nothing(sweep, django_assert_num_queries):
    matrix = current_vectors().matrix
    Garment.objects.update(price=5, in_stock=False, sizes="")
    with django_assert_num_queries(2):
        index_for_a_while(seconds=60)
    assert current_vectors().matrix is matrix and not current_vectors().snapshot.on_sale.any()


def test_a_few_new_garments_are_tagged_alone(sweep):
    added = add_garments(3)
    assert sweep() == 3
    assert all(garment.guesses.exists() for garment in added)


def test_small_changes_add_up_to_a_refit(sweep):
    add_garments(3)
    sweep()
    add_garments(2)
    assert sweep() == SIZE + 5


def test_the_first_garment_without_a_label_shows_where_labels_do_not_reach(sweep):
    add_garments(1, colour="")
    assert sweep() == SIZE + 1


def test_an_answer_from_staff_is_learned(sweep):
    correct_garment(garment=Garment.objects.first(), values={"fit": "Slim"})
    assert sweep() == SIZE
    assert current_tagger().heads["fit"].counts.sum() == 1


def test_a_large_shop_reads_its_labels_only_after_enough_changes(sweep, monkeypatch):
    monkeypatch.setattr(refit, "MOST_EXAMPLES", 10)
    monkeypatch.setattr(refit, "CHECK_AFTER", 0.2)
    add_garments(6)
    assert sweep() == 6
    add_garments(5)
    assert sweep() == SIZE + 11


def test_a_renamed_value_is_never_guessed_again(sweep, monkeypatch):
    monkeypatch.setattr(refit, "MOST_EXAMPLES", 10)
    monkeypatch.setattr(refit, "has_enough_changed", lambda *lessons, labelled: False)
    old = Guess.objects.filter(attribute="occasion").first().value
    edit_term(term=Term.objects.get(attribute="occasion", name=old), name="Gala", synonyms=[])
    sweep()
    assert not Guess.objects.filter(attribute="occasion", value=old).exists()


def test_a_retired_garment_leaves_the_queue_and_is_tagged_again_only_if_it_returns(sweep):
    garment, tagger = Garment.objects.first(), stamps(TAGGER)
    Garment.objects.filter(pk=garment.pk).update(status=Garment.Status.RETIRED)
    assert sweep() == 1 and stamps(TAGGER) == tagger and not garment.guesses.exists()
    add_garments(10)
    assert sweep() == SIZE - 1 + 10
    Garment.objects.filter(pk=garment.pk).update(status=Garment.Status.PUBLISHED)
    assert sweep() == 1 and garment.guesses.exists()


def test_values_from_a_photo_go_with_the_photo(sweep):
    Garment.objects.update(photos=[], fit="Slim", sources={"fit": PHOTO})
    sweep()
    assert not Garment.objects.exclude(fit="").exists() and not Guess.objects.exists()


def test_what_an_earlier_method_filled_is_reconsidered_even_for_retired_garments(sweep):
    Garment.objects.update(occasion="Party", sources={"occasion": PHOTO})
    Garment.objects.filter(pk=Garment.objects.first().pk).update(status=Garment.Status.RETIRED)
    TaggedGarment.objects.all().delete()
    TaggerFit.objects.update(method=0, lessons={}, arrays=b"in an earlier format")
    Indexing.objects.update(tagged_state="")
    bump(TAGGER)
    assert current_tagger() is None
    assert sweep() == SIZE
    assert not Garment.objects.exclude(occasion="").exists()
    assert Guess.objects.filter(attribute="occasion").count() == SIZE - 1
