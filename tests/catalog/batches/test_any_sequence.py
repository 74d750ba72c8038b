"""Random sequences of files and choices, beside a plain model of what the shop should then hold."""

import random
from decimal import Decimal

import pytest

from catalog.batches.publish import clear_discarded, discard_batch, make_live
from catalog.export import export_lines
from catalog.models import Garment, Variant
from catalog.stock import load_variants
from catalog.variants import Summary, summarise
from tests.uploading import stage, write

VARIANTS = [(p, colour, size) for p in "ABC" for colour in ("Red", "Blue") for size in "SM"]
FORMATS = {
    "table": lambda v: (
        {"sku": v["sku"], "name": v["name"], "colour": v["colour"]}
        | {"size": v["size"], "price": v["price"], "stock": v["stock"]}
    ),
    "shopify": lambda v: (
        {"Handle": v["name"].replace(" ", "-"), "Title": v["name"]}
        | {"Option1 Name": "Colour", "Option1 Value": v["colour"], "Option2 Name": "Size"}
        | {"Option2 Value": v["size"], "Variant SKU": v["sku"], "Variant Price": v["price"]}
        | {"Variant Inventory Qty": v["stock"]}
    ),
    "google": lambda v: (
        {"id": v["sku"], "item_group_id": v["sku"][0], "color": v["colour"]}
        | {"title": f"{v['name']} - {v['size']}", "size": v["size"], "price": f"{v['price']} GBP"}
        | {"availability": {"0": "out of stock", "4": "in stock"}.get(v["stock"], v["stock"])}
    ),
    "counts": lambda v: {"sku": v["sku"], "qty": v["stock"]},
    "prices": lambda v: {"sku": v["sku"], "price": v["price"]},
}
LISTS = ("counts", "prices")


def invent_file(chance):
    """A format, and its variants. The products are renamed now and then, and some cells are bad."""
    kind, edition = chance.choice(list(FORMATS)), chance.choice(["", " II"])
    products = chance.sample("ABC", chance.randint(1, 3))
    listed = [v for v in VARIANTS if v[0] in products]
    if kind in LISTS:
        listed = chance.sample(listed, chance.randint(1, len(listed)))
    return kind, [
        {
            "sku": f"{p}-{colour}-{size}",
            "name": f"Shirt {p}{edition}",
            "colour": colour,
            "size": size,
        }
        | {"price": chance.choices(["20", "25", "2O"], [6, 6, 1])[0]}
        | {"stock": chance.choices(["0", "4", "ask"], [6, 6, 1])[0]}
        for p, colour, size in listed
    ]


def statements(kind, variants):
    """What the file's good rows say, as (sku, field) -> value."""
    said = {}
    fields = {"counts": ["stock"], "prices": ["price"]}.get(kind, ["price", "stock"])
    for v in variants:
        if any(v[field] in ("2O", "ask") for field in fields):
            continue
        if "price" in fields:
            said[v["sku"], "price"] = Decimal(v["price"])
        if "stock" in fields:
            said[v["sku"], "in_stock"] = v["stock"] == "4"
    return said


def everything():
    return list(Garment.objects.order_by("pk").values()), list(
        Variant.objects.order_by("pk").values()
    )


def check(expected):
    stored = {
        v["sku"]: v for v in Variant.objects.filter(garment__in=Garment.objects.accepted()).values()
    }
    assert {key: stored[key[0]][key[1]] for key in expected} == expected
    assert Variant.objects.count() == Variant.objects.values("sku").distinct().count()
    garments = Garment.objects.in_bulk()
    for pk, variants in load_variants(garments).items():
        garment = garments[pk]
        assert tuple(getattr(garment, name) for name in Summary._fields) == summarise(variants)


@pytest.mark.parametrize("seed", range(6))
def test_no_row_is_uncounted_the_newest_word_stands_and_a_repeat_changes_nothing(
    staged, seed, tmp_path
):
    chance = random.Random(seed)
    start = [
        {"sku": f"{p}-{c}-{s}", "name": f"Shirt {p}", "colour": c, "size": s}
        for p, c, s in VARIANTS
    ]
    make_live(batch=staged(*start[:8]), is_whole_catalogue=False)
    known = {cells["sku"] for cells in start[:8]}
    waiting, published = [], []
    for number in range(7):
        kind, variants = invent_file(chance)
        if kind in LISTS:  # What a list says of a garment that still waits depends on its fate.
            variants = [v for v in variants if v["sku"] in known] or [
                start[0] | {"price": "20", "stock": "4"}
            ]
        rows = list(map(FORMATS[kind], variants))
        batch, said = staged(*rows), statements(kind, variants)
        assert sum(batch.row_counts.values()) == len(rows)
        assert batch.row_counts["left_out"] == len(rows) - len({sku for sku, _ in said})
        waiting += [(number, batch, rows, said)] * (batch.state == "review")
        while waiting and chance.random() < 0.6:
            age, batch, rows, said = waiting.pop(chance.randrange(len(waiting)))
            if chance.random() < 0.2:
                discard_batch(batch=batch)
                clear_discarded()
                continue
            assert make_live(batch=batch, is_whole_catalogue=chance.random() < 0.3)
            assert sum(batch.row_counts.values()) == len(rows)
            published.append((age, said))
            check({key: value for _, said in sorted(published) for key, value in said.items()})
            if age == number:
                before = everything()
                make_live(batch=(again := staged(*rows)), is_whole_catalogue=False)
                assert (everything(), again.updated_count, again.created_count) == (before, 0, 0)

    before = everything()
    make_live(
        batch=stage(write(tmp_path / "all.csv", "".join(export_lines()))), is_whole_catalogue=False
    )
    assert everything() == before
