import csv
from collections import defaultdict

from catalog.attributes import ATTRIBUTES, split_values
from catalog.language.starter_terms import STARTER_TERMS
from stylist.demo.collection import sample_pictures, write_looks, write_new_arrivals
from stylist.demo.collection.stock import new_arrivals, opening_stock


def read_rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_every_garment_has_its_own_sku():
    skus = [piece.sku for piece in opening_stock() + new_arrivals()]
    assert len(set(skus)) == len(skus) > 300


def test_values_come_from_the_starter_vocabulary_but_brands_are_invented():
    known = {(term.attribute, term.name) for term in STARTER_TERMS}
    used = {
        (attribute, value)
        for piece in opening_stock() + new_arrivals()
        for attribute in ATTRIBUTES
        for value in split_values(piece.row()[attribute])
    }
    assert used - known == {(attribute, value) for attribute, value in used if attribute == "brand"}


def test_a_batch_has_a_photo_for_each_row(tmp_path):
    rows = read_rows(write_new_arrivals(tmp_path))
    assert len(rows) == len(new_arrivals())
    assert {tmp_path / row["image"] for row in rows} == set((tmp_path / "photos").iterdir())


def test_looks_are_complete_and_keep_to_one_department_and_season(tmp_path):
    stock = {piece.sku: piece for piece in opening_stock()}
    looks = defaultdict(list)
    write_looks(tmp_path / "looks.csv")
    for row in read_rows(tmp_path / "looks.csv"):
        looks[row["look"]].append(stock[row["sku"]])

    assert len({frozenset(look) for look in looks.values()}) == 80
    for look in looks.values():
        essentials = sorted(piece.item for piece in look if piece.item not in ("Outerwear", "Bag"))
        assert essentials in (["Bottom", "Shoes", "Top"], ["Dress", "Shoes"])
        assert len({piece.design.gender for piece in look}) == 1
        assert not {"summer", "winter"} <= {piece.season for piece in look}


def test_sample_pictures_differ_from_each_other_but_not_between_calls():
    first, second = ([picture.tobytes() for picture in sample_pictures(4)] for _ in range(2))
    assert first == second
    assert len(set(first)) == 4
