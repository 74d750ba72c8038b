import csv
import io
import math

import pytest
from django.core.management import CommandError, call_command

from tests.factories import make_garment
from tests.recommender.helpers import judge


@pytest.fixture
def score(db, tmp_path, capsys):
    def run(text):
        (tmp_path / "pairs.csv").write_text(text)
        call_command("score", tmp_path / "pairs.csv")
        output, messages = capsys.readouterr()
        return list(csv.reader(io.StringIO(output))), messages

    return run


def test_rows_get_their_log_odds_in_order_whatever_the_limits(score, shopper, settings):
    settings.STYLIST_TASTE_PRIOR = "even"
    judge(shopper, 1, 2, colour="Red", gender="", item="")
    judge(shopper, 0, colour="Blue", gender="", item="", sku="007", in_stock=False)
    make_garment(colour="Red", gender="", item="", sku="R")
    (header, *rows), messages = score("SKU,Email\nR,Ada@example.com\n007,ada@example.com\n")
    assert (header, messages) == (["email", "sku", "score"], "")
    assert [row[:2] for row in rows] == [["Ada@example.com", "R"], ["ada@example.com", "007"]]
    odds = [math.exp(float(row[2])) for row in rows]
    assert odds == pytest.approx([2 * (3 / 4) / (1 / 3), 2 * (1 / 4) / (2 / 3)], rel=1e-5)


def test_an_unknown_shopper_or_garment_leaves_a_blank_and_is_named(score, shopper):
    make_garment(sku="A")
    rows, messages = score("email,sku\nada@example.com,A\nbo@example.com,A\nada@example.com,=B\n")
    assert [bool(row[2]) for row in rows[1:]] == [True, False, False]
    assert rows[3][1] == "'=B"
    assert messages == "Row 3: No shopper is 'bo@example.com'.\nRow 4: No garment is '=B'.\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("email,size\na@example.com,S\n", "no sku column"), ("email,sku\na@b.example,A\n", "No row")],
)
def test_a_useless_file_fails_with_its_cause(score, text, cause):
    with pytest.raises(CommandError, match=cause):
        score(text)
