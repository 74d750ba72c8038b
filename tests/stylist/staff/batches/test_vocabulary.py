import pytest

from catalog.models import Garment, Term
from catalog.snapshot import current_snapshot
from catalog.vocabulary import add_terms, current_lexicon
from tests.factories import make_garment
from tests.uploading import garment_row as row
from tests.uploading import table_text


def term(name):
    return Term.objects.get(name=name).pk


def colours():
    return list(Garment.objects.order_by("pk").values_list("colour", flat=True))


def test_merging_rewrites_garments_and_later_uploads_follow(post, upload, read):
    table = table_text(*(row(c, colour=c) for c in ("Ink", "Ink|Blue", "Inkwell", "Pink")))
    post("publish", upload({"a.csv": table}).pk)
    assert "2 garments have" in read("term", term("Ink"))
    post("term", term("Ink"), data={"into": "blue"})
    assert colours() == ["Blue", "Blue", "Inkwell", "Pink"]
    assert current_snapshot().having("colour", "Blue").sum() == 2
    assert upload({"a.csv": table}).updated_count == 0
    assert ">Blue</a>" in read("vocabulary", attribute="colour", q="ink")


def test_renaming_keeps_the_old_name_as_a_synonym(post):
    make_garment(colour="Red|Blue")
    post("term", term("Red"), data={"name": "Rouge", "synonyms": "scarlet\r\n\r\n rot "})
    assert colours() == ["Rouge|Blue"]
    assert {current_lexicon().canonical("colour", word) for word in ("red", "ROT")} == {"Rouge"}


def test_staff_add_a_value(post):
    post("vocabulary", data={"name": "Dusk"}, query_params={"attribute": "colour"})
    assert current_lexicon().canonical("colour", "dusk") == "Dusk"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"name": "blue"}, "already means Blue"),
        ({"name": "Dusk", "synonyms": "gray"}, "already means Grey"),
        ({"name": "a|b"}, "leave out"),
        ({"into": "Dusk"}, "Choose another"),
        ({"into": "Nothing known"}, "Choose another"),
    ],
)
def test_no_word_may_mean_two_values(post, data, cause):
    add_terms([("colour", "Dusk", [])])
    before = list(Term.objects.values())
    assert cause in post("term", term("Dusk"), data=data).text
    assert list(Term.objects.values()) == before


def test_the_fixed_values_take_synonyms_but_keep_their_names(post):
    post("term", term("Female"), data={"name": "Ladies", "synonyms": "Donna"})
    post("term", term("Female"), data={"into": "Male"})
    assert current_lexicon().canonical("gender", "donna") == "Female"
