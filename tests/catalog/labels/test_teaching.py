import csv
import io

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from catalog.labels import tasks
from catalog.labels import teach as teaching
from catalog.labels.apply import apply_labels, apply_trained
from catalog.labels.export_column import label_cells
from catalog.labels.imported_labels import adopt_labels
from catalog.labels.models import Label
from catalog.labels.photo_labels import label_photos
from catalog.labels.shown import current_labels
from catalog.labels.teach import teach_label
from catalog.labels.trained_labels import TrainedLabels
from catalog.requests import understand
from catalog.vision.encoder import encode_images
from catalog.vision.indexer import index_catalogue
from stylist.demo.collection.stock import opening_stock
from stylist.demo.drawing import draw
from stylist.demo.drawing.design import Design
from tests.factories import make_garment
from tests.labels import KINDS, examples, make_label, no_labels, shown_on, stock  # noqa: F401
from tests.vision import make_pictured_garment, no_model, plant_vectors, real_model  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def coastal(stock):
    return teach_label(
        name="Coastal", verdicts=examples(yes=stock["sea"][:3], no=stock["city"][:3])
    )


@pytest.fixture
def teach(tmp_path):
    def run(name, rows, *options):
        path, said = tmp_path / "examples.csv", io.StringIO()
        path.write_text(rows)
        call_command("teach_label", name, path, *options, stderr=said)
        return said.getvalue()

    return run


def test_without_the_encoder_a_label_is_learned_from_words_and_attributes(stock, coastal):
    assert shown_on("coastal") == set(stock["sea"])
    assert "stripe" in coastal.description


def test_photos_teach_what_words_cannot(no_labels, no_model):
    garments = [make_garment(name="Dress") for _ in range(30)]
    plant_vectors(garments, np.eye(20)[np.arange(30) % 3] + 0.01)
    teach_label(name="Airy", verdicts=examples(yes=garments[:9:3], no=garments[1:3]))
    assert shown_on("Airy") == set(garments[::3])


def test_the_sweep_labels_new_arrivals_and_is_otherwise_cheap(coastal, django_assert_num_queries):
    arrival = make_garment(**KINDS["sea"])
    tasks.sweep()
    assert arrival in shown_on("Coastal")
    with django_assert_num_queries(2):
        apply_labels()


def test_verdicts_stand_against_the_classifier_until_taken_back(stock, coastal):
    sea, night = stock["sea"][7], stock["night"][0]
    teaching.give_verdict(label=coastal, garment_id=sea.pk, applies=False)
    teaching.give_verdict(label=coastal, garment_id=night.pk, applies=True)
    make_garment()
    apply_labels()
    assert night in shown_on("Coastal")
    assert sea not in shown_on("Coastal")
    teaching.give_verdict(label=coastal, garment_id=sea.pk, applies=None)
    assert sea in shown_on("Coastal")


def test_a_slow_worker_cannot_undo_a_newer_verdict(stock, coastal):
    slow = TrainedLabels.of(Label.objects.get())
    slow.labelled(coastal)
    teaching.give_verdict(label=coastal, garment_id=stock["sea"][7].pk, applies=False)
    apply_trained(slow)
    assert stock["sea"][7] not in shown_on("Coastal")


def test_in_a_group_the_later_yes_wins_and_a_draft_takes_nothing(stock):
    for kind in ("sea", "city"):
        teach_label(name=kind, group="Place", verdicts=examples(yes=stock[kind][:3]))
    moved = stock["sea"][0]
    teach_label(name="city", verdicts=examples(yes=[moved]))
    assert moved in shown_on("city") - shown_on("sea")

    draft = make_label("night", group="place")
    teaching.give_verdict(label=draft, garment_id=stock["sea"][1].pk, applies=True)
    apply_labels()
    assert stock["sea"][1] in shown_on("sea")
    teaching.change_label(label=draft, is_published=True)
    assert stock["sea"][1] in shown_on("night") - shown_on("sea")


def test_refusing_a_whole_group_leaves_similar_garments_out(stock):
    for kind in ("sea", "city"):
        label = teach_label(name=kind, group="Place", verdicts=examples(yes=stock[kind][:3]))
    assert len(label_cells()) == 24
    teaching.give_verdict(
        label=label, garment_id=stock["night"][0].pk, applies=False, to_group=True
    )
    assert shown_on("sea") | shown_on("city") == {*stock["sea"], *stock["city"]}


def test_an_edited_description_steers_the_label_and_is_kept(stock):
    label = make_label(is_published=True)
    teaching.edit_description(label=label, description="Gold sequins on velvet.")
    assert shown_on("Coastal") == set(stock["night"])
    for garment in stock["night"][:4]:
        teaching.give_verdict(label=label, garment_id=garment.pk, applies=True)
    assert label.description == "Gold sequins on velvet."
    teaching.rewrite_description(label=label)
    assert Label.objects.get().description.startswith("Gold sequins on velvet. Often ")


def test_the_written_description_does_not_leak_into_cross_validation(no_labels):
    """Only the two examples share a word, and they are colours of one product."""
    twins = [make_garment(product="P", name="Zanzibar", brand="Rare") for _ in range(3)]
    others = [make_garment(name="Top") for _ in range(20)]
    label = teach_label(name="Ours", verdicts=examples(yes=twins, no=others[:3]))
    assert "zanzibar" in label.description
    assert TrainedLabels.of(label).quality(label).recall == 0


def test_ready_labels_are_shown_only_where_confident(db):
    for _ in range(12):
        make_garment(name="Item")
    party = make_garment(name="Cocktail dress", keyword="Sequin", material="Velvet")
    for name in ("Velvet scrunchie", "Cold shoulder top", "Warm socks", "Night cream"):
        make_garment(name=name)
    coat = make_garment(name="Padded winter parka", material="Wool")
    apply_labels()
    assert Label.objects.count() == 18
    assert label_cells() == {party.pk: "Party", coat.pk: "Cold Weather"}
    assert current_labels().families == {"Occasion": ["Party"], "Weather": ["Cold Weather"]}
    assert understand("cold shoulder top").labels == ()


def test_an_empty_shop_has_no_labels_to_show(db):
    apply_labels()
    assert current_labels().names == []
    assert current_labels().leanings([]) == []


def test_shoppers_lean_to_labels_that_they_like_more_than_the_shop_stocks(stock, coastal):
    labels = current_labels()
    rows = {kind: labels.snapshot.rows_of([g.pk for g in stock[kind]]) for kind in stock}
    assert labels.leanings([*rows["sea"][:4], rows["city"][0]]) == [("Coastal", 4)]
    assert labels.leanings([*rows["sea"][:2], *rows["city"]]) == []
    assert labels.of(rows["sea"][5]) == ["Coastal"]


def test_names_are_found_in_a_query_as_whole_words_and_the_longest_wins(stock):
    for name in ("Wedding", "Wedding Guest", "Year-round", "Art (new)"):
        teach_label(name=name, verdicts=examples(yes=stock["sea"][:2]))
    assert understand("smart year round wedding-guest").labels == ("Year-round", "Wedding Guest")


def test_another_shops_labels_are_adopted_exactly_and_our_own_left_alone(stock, coastal):
    cells = {g.sku: "" for kind in stock.values() for g in kind}
    adopt_labels(cells=cells | {"city0": "Odd|Coastal", "night3": "odd", "sea0": "x" * 50})
    assert shown_on("Odd") == {stock["city"][0], stock["night"][3]}
    assert shown_on("Coastal") == set(stock["sea"])
    assert Label.objects.count() == 2


def test_the_command_teaches_and_the_export_shows_it(stock, teach):
    rows = "SKU;Applies\nsea0;1\nsea1;yes\nsea2;1.0\ncity0;0\ncity1;no\nnight0;0\n"
    said = teach("Coastal", rows, "--describe", "By the sea.")
    assert "Coastal is on 8 of 24 garments.\nBy the sea. Often" in said
    assert "finds 3 of 3" in said
    exported = io.StringIO()
    call_command("export_catalog", stdout=exported)
    table = csv.DictReader(io.StringIO(exported.getvalue()))
    assert {row["sku"] for row in table if row["labels"] == "Coastal"} == {
        g.sku for g in stock["sea"]
    }


def test_the_command_adds_to_earlier_examples_unless_told_to_replace_them(stock, coastal, teach):
    rows = "sku,applies\nnight0,1\nnight1,1\nnight2,1\n"
    teach("coastal", rows)
    assert shown_on("Coastal") == {*stock["sea"], *stock["night"]}
    teach("coastal", rows, "--replace")
    assert shown_on("Coastal") == set(stock["night"])


def test_the_command_names_the_rows_that_it_cannot_use(stock, teach):
    said = teach("Coastal", "sku,applies\nsea0,1\ngone,1\nsea1,maybe\nsea0,0\n")
    assert "Row 3: No garment is 'gone'." in said
    assert "Row 4: It must say 1 or 0, not “maybe”." in said
    assert "Row 5: An earlier row says the opposite" in said
    assert Label.objects.get().examples.get().applies


@pytest.mark.parametrize(
    ("name", "rows", "complaint"),
    [
        ("Coastal", "sku,liked\nsea0,1\n", "no applies column"),
        ("Coastal", "sku,applies\ngone,1\n", "no usable example"),
        ("Sea|Sand", "sku,applies\nsea0,1\n", "cannot contain"),
        ("  ", "sku,applies\nsea0,1\n", "name: This field cannot be blank"),
        ("x" * 41, "sku,applies\nsea0,1\n", "at most 40"),
    ],
)
def test_the_command_refuses_what_it_cannot_teach(stock, teach, name, rows, complaint):
    with pytest.raises(CommandError, match=complaint):
        teach(name, rows)
    assert not Label.objects.exists()


def test_the_real_encoder_labels_photos_in_an_empty_shop_and_a_stocked_one(db, real_model):
    """Processors round the encoder's products differently, so each case must be a clear one."""
    padded = {"material": "Polyamide", "keywords": ("Padded",)}
    coat = draw(Design("Puffer", "Ivory", fit="Relaxed", sleeve="Long", length="Long", **padded))
    sandals = draw(next(p for p in opening_stock() if "sandal" in p.row()["name"].lower()).design)

    def weathers():
        found = label_photos(encode_images([coat, sandals]))
        assert all(tags["aesthetic"] and tags["occasion"] for tags in found)
        assert all(tags["weather"][0]["confidence"] > 0.8 for tags in found)
        return [[tag["value"] for tag in tags["weather"]] for tags in found]

    assert weathers() == [["Cold Weather"], ["Warm Weather"]]
    stocked = make_pictured_garment(coat, name="Padded coat", item="Outerwear")
    make_pictured_garment(sandals, name="Sandals", item="Shoes")
    index_catalogue()
    apply_labels()
    assert weathers() == [["Cold Weather"], ["Warm Weather"]]
    assert shown_on("Cold Weather") == {stocked}
