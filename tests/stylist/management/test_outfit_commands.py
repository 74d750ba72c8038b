import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from catalog.models import Garment
from recommender.outfits.models import Look, OutfitFit
from recommender.outfits.reactions import react_to_outfit
from recommender.outfits.retrain import MOST_SAVED_A_SHOPPER
from recommender.outfits.tasks import retrain
from tests.factories import make_garment, make_shopper


@pytest.fixture(autouse=True)
def stock(db):
    for item in ("Top", "Bottom"):
        for colour in ("Black", "White"):
            for number in range(6):
                make_garment(sku=f"{colour}{item}{number}", item=item, colour=colour)


@pytest.fixture
def run(tmp_path):
    def run(command, lines, *options):
        path, out, err = tmp_path / "table.csv", io.StringIO(), io.StringIO()
        path.write_text("\n".join(lines))
        call_command(command, path, *options, stdout=out, stderr=err)
        return list(csv.DictReader(io.StringIO(out.getvalue()))), err.getvalue()

    return run


def contrasting_looks():
    pairs = [("BlackTop", "WhiteBottom"), ("WhiteTop", "BlackBottom")]
    rows = (f"{pair[0]}{n},{sku}{n}" for pair in pairs for n in range(5) for sku in pair)
    return ["look,sku", *rows]


@pytest.mark.parametrize("options", [(), ("--codes",)])
def test_imported_looks_change_the_scores_of_garments_in_no_look(run, options):
    def contrast_wins():
        questions = ["skus", "BlackTop5|WhiteBottom5", "BlackTop5|BlackBottom5"]
        contrast, match = run("score_outfits", questions, *options)[0]
        assert contrast["skus"] == questions[1]
        return float(contrast["score"]) > float(match["score"])

    assert not contrast_wins()
    run("import_looks", contrasting_looks())
    assert contrast_wins()


def test_importing_again_adds_nothing_and_a_reused_name_replaces_nothing(run):
    run("import_looks", ["look,sku", "1,BlackTop0", "1,BlackBottom0"])
    again = ["Look,SKU", "9,BlackBottom0", "9,BlackTop0", "1,WhiteTop0", "1,BlackBottom0"]
    assert "added: 1. Already here: 1." in run("import_looks", again)[1]
    assert [look.garments.count() for look in Look.objects.all()] == [2, 2]


def test_bad_rows_are_named_and_the_rest_is_kept(run):
    lines = ["look,sku", "a,BlackTop0", "a,nope", "a,BlackBottom0", "b,WhiteTop0", ",WhiteTop1"]
    said = run("import_looks", lines)[1]
    assert "Row 3: No garment is 'nope'." in said
    assert "Row 5: A look needs" in said
    assert "Row 6: It names no look." in said
    assert Look.objects.get().name == "a"


@pytest.mark.parametrize(
    ("command", "lines", "cause"),
    [
        ("import_looks", ["name,sku", "a,b"], "no look column"),
        ("import_looks", ["look,sku", "a,b"], "no look that can be used"),
        ("import_looks", [], "empty"),
        ("score_outfits", ["sku", "a"], "no skus column"),
        ("score_outfits", ["skus", "a|b"], "No row could be scored"),
    ],
)
def test_a_useless_file_fails_with_its_cause(run, command, lines, cause):
    with pytest.raises(CommandError, match=cause):
        run(command, lines)


def test_a_row_that_cannot_be_scored_keeps_its_place(run):
    rows, said = run(
        "score_outfits", ["skus", "x|BlackTop0", "BlackTop0", "BlackTop0|WhiteBottom0"]
    )
    assert [bool(row["score"]) for row in rows] == [False, False, True]
    assert "Row 2: No garment is 'x'." in said


def test_only_a_change_that_matters_retrains(run):
    def retrains():
        before = OutfitFit.objects.get().fitted_at
        retrain()
        return OutfitFit.objects.get().fitted_at != before

    run("import_looks", contrasting_looks())
    Garment.objects.update(price=1, in_stock=False)
    assert not retrains()
    Garment.objects.filter(sku="BlackTop0").update(colour="White")
    assert retrains()
    Look.objects.first().delete()
    assert retrains()


def test_saved_outfits_teach_but_one_shopper_cannot_flood_the_model(shopper):
    tops, bottoms = (Garment.objects.filter(item=item) for item in ("Top", "Bottom"))
    for top, bottom in zip(tops, bottoms, strict=True):
        react_to_outfit(shopper=shopper, garment_ids=[top.pk, bottom.pk], is_saved=True)
    retrain()
    assert OutfitFit.objects.get().look_count == MOST_SAVED_A_SHOPPER < len(tops)


def compose(*arguments):
    out = io.StringIO()
    call_command("compose_outfits", *arguments, stdout=out)
    return [json.loads(line) for line in out.getvalue().splitlines()]


def test_outfits_are_composed_for_each_text_in_order():
    Garment.objects.update(price="10.10")
    first, second = compose("--text", "no black, £30 max", "--text", "under 5, size 9")
    assert (first["query"], first["understood"]) == ("no black, £30 max", ["No black", "Up to £30"])
    assert [outfit["total"] for outfit in first["outfits"]] == [20.2] * 3
    assert {sku[:-1] for o in first["outfits"] for sku in o["skus"]} == {"WhiteTop", "WhiteBottom"}
    assert (second["outfits"], second["understood"], second["not_understood"]) == (
        [],
        [],
        ["size 9"],
    )


def test_outfits_for_a_shopper_keep_to_their_rules():
    email = make_shopper(ruled_out=[["colour", "White"]]).user.email
    [answer] = compose("--text", "", "--email", email.upper())
    assert {sku[:5] for outfit in answer["outfits"] for sku in outfit["skus"]} == {"Black"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "at least one --text"),
        (["--text", "x" * 201], "up to 200"),
        (["--text", "work", "--email", "nobody@example.com"], "No shopper"),
    ],
)
def test_composing_fails_with_its_cause(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        compose(*arguments)
