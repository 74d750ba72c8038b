import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from catalog.labels.learning import classifier as module
from catalog.labels.learning.appearance import PhotoSpace, unit
from catalog.labels.learning.classifier import NO, YES, Classifier
from catalog.labels.learning.descriptions import describe_examples, own_words, without_written
from catalog.labels.learning.features import Features
from catalog.labels.learning.meaning import match_meanings, read_meaning
from catalog.labels.learning.questions import least_sure, measure, next_question
from catalog.labels.learning.style_traits import TRAITS
from catalog.labels.learning.words import read_words

WIDTH = 24
STYLES = np.arange(120) % 4  # planted: a garment's photo lies near the axis of its style


def features_of(photos, *, texts=None, products=None, values=None, traits=None):
    count, values = len(photos), values or {}
    traits = np.zeros((0, photos.shape[1]), np.float32) if traits is None else traits
    return Features(
        appearance=PhotoSpace(photos, traits).place(photos),
        words=read_words(texts or [""] * count),
        values=sparse.csr_array(np.array(list(values.values()), float).reshape(-1, count).T),
        value_names=list(values),
        products=np.arange(count) if products is None else products,
    )


def planted(noise=0.12):
    scatter = np.random.default_rng(0).normal(0, noise, (len(STYLES), WIDTH))
    return unit((np.eye(WIDTH)[STYLES] + scatter).astype(np.float32))


def train(features, verdicts, matches=None):
    verdicts = np.asarray(verdicts, np.int8).reshape(len(features), -1)
    matches = np.zeros(verdicts.shape, np.float32) if matches is None else matches
    return Classifier(features, matches, verdicts)


def first(count, verdicts):
    """The same verdicts on the first garments, and none on the rest."""
    return verdicts * (np.arange(len(verdicts)) < count).reshape(-1, *[1] * (verdicts.ndim - 1))


def meaning(name, description="", written=""):
    """The encoder here knows two words, which point at the first two styles."""

    def encode(texts):
        hits = [["boho" in text.lower(), "leather" in text.lower()] for text in texts]
        return np.pad(np.array(hits, np.float32), [(0, 0), (0, WIDTH - 2)])

    neutral = np.zeros(WIDTH, np.float32)
    return read_meaning(
        name=name, description=description, written=written, encode=encode, neutral=neutral
    )


def test_a_few_examples_find_a_planted_style():
    classifier = train(features_of(planted()), first(12, np.where(STYLES == 2, YES, NO)))
    assert (classifier.ratings.applies()[:, 0] == (STYLES == 2)).all()


def test_a_label_can_cover_most_of_the_catalogue():
    classifier = train(features_of(planted()), first(24, np.where(STYLES != 2, YES, NO)))
    assert (classifier.ratings.applies()[:, 0] == (STYLES != 2)).all()


def test_examples_that_fit_are_enough():
    classifier = train(features_of(planted()), first(12, (STYLES == 2) * YES))
    assert (classifier.ratings.applies()[:, 0] == (STYLES == 2)).all()


def test_a_description_works_alone_and_enough_examples_overrule_it():
    features = features_of(planted())
    matches = match_meanings(features, [meaning("Ours", "Boho things.")])
    described = train(features, np.zeros(len(STYLES)), matches).ratings.applies()[:, 0]
    assert described[STYLES == 0].mean() > 0.8
    assert not described[STYLES != 0].any()
    taught = train(features, first(40, np.where(STYLES == 3, YES, NO)), matches)
    assert (taught.ratings.applies()[:, 0] == (STYLES == 3)).all()


def test_what_follows_a_denial_counts_against():
    read = meaning("Ours", "Boho, but never leather. No-iron cotton.")
    assert read.direction[0] > 0 > read.direction[1]
    assert read.words["leather"] < 0 < read.words["cotton"]


def test_sentences_written_from_examples_count_for_less_than_staffs():
    read = meaning("Ours", "Boho. Often leather.", written="Often leather.")
    assert read.direction[0] > 3 * read.direction[1] > 0


def test_a_shop_with_nothing_of_the_kind_has_no_confident_match():
    photos = planted()
    photos[:, 0] = -np.abs(np.random.default_rng(1).normal(0.3, 0.05, len(photos)))
    features = features_of(photos)
    matches = match_meanings(features, [meaning("Boho")])
    assert not train(features, np.zeros(len(STYLES)), matches).ratings.applies().any()


def test_a_garment_without_a_photo_is_judged_by_its_words():
    photos = planted()
    photos[100:] = 0
    texts = [["paisley kaftan", "biker jacket", "crisp shirt", "track top"][s] for s in STYLES]
    classifier = train(features_of(photos, texts=texts), first(24, np.where(STYLES == 0, YES, NO)))
    assert (classifier.ratings.applies()[100:, 0] == (STYLES[100:] == 0)).all()


def test_a_group_gives_one_label_each_until_a_garment_is_refused_them_all():
    features, verdicts = features_of(planted()), first(12, np.eye(4, 3, dtype=int)[STYLES])
    applies = train(features, verdicts).ratings.applies()
    assert (applies.sum(axis=1) == 1).all()
    assert (applies.argmax(axis=1) == STYLES)[STYLES < 3].all()
    verdicts[[3, 7]] = NO
    assert (train(features, verdicts).ratings.applies().any(axis=1) == (STYLES < 3)).all()


@given(data=st.data(), labels=st.integers(1, 3))
def test_verdicts_always_stand_and_a_group_never_gives_two(data, labels):
    said = arrays(np.int8, (12, labels), elements=st.integers(-1, 1))
    verdicts, opinions = data.draw(said), data.draw(said)
    verdicts[np.cumsum(verdicts == YES, axis=1) > 1] = 0
    decided = train(features_of(planted()[:12]), verdicts).decide(opinions)
    for applies in (decided.applies(), decided.applies(only_where_confident=True)):
        assert applies[verdicts == YES].all()
        assert not applies[verdicts == NO].any()
        assert (applies.sum(axis=1) <= 1).all()


def test_opinions_settle_only_what_is_unsure():
    classifier = train(features_of(planted(0.4)), first(12, np.where(STYLES == 2, YES, NO)))
    before, unsure = classifier.ratings.applies(), classifier.ratings.unsure
    after = classifier.decide(np.where(before, NO, YES).astype(np.int8)).applies()
    assert unsure[12:].any()
    assert ((after != before) == unsure)[12:].all()


def test_cross_validation_equals_retraining_without_the_product(monkeypatch):
    monkeypatch.setattr(module, "HALVED_AT", np.inf)  # which would differ by the count left out
    products = np.arange(len(STYLES)) // 3
    features = features_of(planted(0.4), products=products)
    matches = np.random.default_rng(0).normal(size=(len(STYLES), 4)).astype(np.float32)
    verdicts = first(20, np.eye(4, dtype=int)[STYLES])
    verdicts[20, 1] = NO
    held_out = train(features, verdicts, matches).cross_validate(matches).margins
    for row in range(21):
        without = verdicts * (products != products[row])[:, None]
        retrained = train(features, without, matches).ratings.margins[row]
        assert held_out[row] == pytest.approx(retrained, abs=1e-3)


def test_cross_validation_does_not_flatter_random_verdicts_on_twin_photos():
    rng = np.random.default_rng(0)
    products = np.arange(200) // 2
    photos = unit(rng.normal(size=(100, 200)).astype(np.float32))[products]
    verdicts = rng.choice([YES, NO], 100)[products]
    classifier = train(features_of(photos, products=products), verdicts)
    guesses = classifier.cross_validate(classifier.matches).applies()[:, 0]
    assert measure(verdicts, classifier.ratings.applies()[:, 0]).precision > 0.9
    assert (guesses == (verdicts == YES)).mean() < 0.62


def test_too_many_examples_are_thinned_without_losing_the_rare_kind(monkeypatch):
    monkeypatch.setattr(module, "MOST_EXAMPLES", 20)
    verdicts = np.where(np.arange(len(STYLES)) % 40 == 1, YES, NO)
    classifier = train(features_of(planted()), verdicts)
    assert len(classifier.rows) == 20
    assert {1, 41, 81} <= set(classifier.rows)


def test_questions_are_the_closest_unjudged_calls_with_familiar_products_last():
    products = np.arange(len(STYLES))
    products[50] = 0
    features = features_of(planted(0.4), products=products)
    classifier = train(features, first(12, np.where(STYLES == 2, YES, NO)))
    rows = least_sure(classifier, column=0, among=np.arange(len(STYLES)) < 100)
    assert set(rows) == set(range(12, 100))
    assert rows[-1] == 50
    assert (np.diff(np.abs(classifier.ratings.margins[rows[:-1], 0])) >= 0).all()


def test_the_next_question_speaks_for_many_garments_and_not_for_an_oddity():
    photos = planted()
    photos[0] = np.eye(WIDTH)[-1]
    matches = np.where(STYLES == 1, 1.1, -1)[:, None].astype(np.float32)
    matches[0] = 1.25  # right on the threshold
    classifier = train(features_of(photos), np.zeros(len(STYLES)), matches)
    assert least_sure(classifier, column=0, among=STYLES >= 0)[0] == 0
    assert STYLES[next_question(classifier, column=0, among=STYLES >= 0)] == 1
    assert next_question(classifier, column=0, among=STYLES < 0) is None


def test_a_description_names_what_sets_examples_apart_and_not_what_all_share():
    traits = np.random.default_rng(0).normal(0, 0.1, (len(TRAITS), WIDTH)).astype(np.float32)
    traits[TRAITS.index("ruffles")] = np.eye(WIDTH)[0]
    values = {
        ("gender", "Female"): STYLES >= 0,
        ("sleeve", "Long"): STYLES == 0,
        ("colour", "Black"): STYLES != 0,
    }
    texts = ["Peasant dress" if style == 0 else "Shift dress" for style in STYLES]
    features = features_of(planted(), texts=texts, values=values, traits=traits)
    written = describe_examples(features, fitting=np.arange(0, 24, 4), unfitting=np.arange(1, 4))
    assert written.startswith("Photos show ruffles")
    assert written.endswith(". Often long sleeves. Described as “peasant”. Rarely black.")


def test_staffs_sentences_are_told_from_written_ones():
    written = "Often floral or pink. Rarely black."
    edited = "For garden parties! Often floral, pink or lilac. Rarely black."
    assert without_written(edited, written) == "For garden parties! Often floral, pink or lilac."
    assert own_words(edited, written) == "For garden parties."
