import pandas as pd
import pytest

from core.tables.cells import YES_OR_NO
from core.tables.columns import Field, Lookalike, find_questions, stop_at_questions
from core.tables.problems import OpenQuestions

FIELDS = (
    Field("stock", "Stock", "stock", lookalikes=(Lookalike("left", unless="sleeve"),)),
    Field("status", "Status", "status", lookalikes=(Lookalike(cells="live", even_if_read=True),)),
)


def asked(cells, columns=None, **options):
    questions = find_questions(pd.DataFrame([cells]), FIELDS, columns=columns or {}, **options)
    return {question.field: question.doubtful for question in questions}


def test_an_unread_column_is_doubted_by_its_header_or_its_cells():
    cells = {"UnitsLeft": "3", "Left sleeve": "60", "Left over": "", "Web": "LIVE", "Note": "x"}
    assert asked(cells) == {"stock": ["UnitsLeft"], "status": ["Web"]}


def test_an_answer_or_a_format_settles_it():
    assert asked({"Left": "3"}, answered=["stock"]) == {}
    assert asked({"Left": "3"}, known=["left"]) == {}


def test_a_field_that_has_a_column_asks_only_if_a_second_could_matter():
    cells = {"Stock": "1", "Left": "3", "Status": "on", "Web": "live"}
    assert asked(cells, {"stock": "Stock", "status": "Status"}) == {"status": ["Web"]}


def test_the_error_names_the_column_and_both_options():
    questions = find_questions(pd.DataFrame([{"Units left": "3"}]), FIELDS, columns={})
    advice = "give --map 'stock=Units left'. To ignore it, give --map stock=$"
    with pytest.raises(OpenQuestions, match=f"“Units left” is not read.*{advice}"):
        stop_at_questions(questions)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("Sí", True), ("WAHR", True), ("1.0", True), ("✓", True), ("Nee", False), ("n/a", None)],
)
def test_yes_and_no_in_several_languages(text, meaning):
    assert YES_OR_NO.read(text) is meaning


@pytest.mark.parametrize("text", ["maybe", "-1", "0.1", "10", "!"])
def test_any_other_word_is_reported(text):
    with pytest.raises(ValueError, match="is not a yes or a no"):
        YES_OR_NO.read(text)
