import csv
import io
import json
import signal
import sqlite3
import subprocess

import pytest
from django.core.management import CommandError, call_command

from catalog.corrections import correct_garment
from catalog.models import Garment, Variant
from recommender.feedback import record_feedback
from stylist.customers.consent import choose_mail
from tests.factories import make_garment
from tests.installation import Installation
from tests.services import wait_until
from tests.uploading import garment_row as row
from tests.uploading import photo_bytes, table_text, write


def run(*args):
    output = io.StringIO()
    call_command(*map(str, args), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def imported(path, *options):
    return json.loads(run("import_catalog", path, "--json", *options))


@pytest.mark.django_db
def test_the_outcome_is_printed_as_json(tmp_path):
    rows = [row("A", product="P"), row("B", product="P"), row("C", product="Q", price="soon")]
    outcome = imported(write(tmp_path / "a.csv", table_text(*rows)))
    (error,) = outcome.pop("errors")
    counts = {"created": 2, "updated": 0, "unchanged": 0, "supporting": 0, "left_out": 1}
    assert (outcome.pop("rows"), outcome.pop("row_counts")) == (3, counts)
    assert "no stock column" in outcome.pop("notes")[0]
    assert outcome == {"products": 1, "garments": 2, "created": 2, "updated": 0}
    assert error["row"] == 4 and "soon" in error["message"]


@pytest.mark.django_db
def test_a_mapping_is_used_and_remembered(tmp_path):
    path = write(tmp_path / "a.csv", "sku,name,Linie\nA,Coat,one\nB,Coat,one\n")
    assert imported(path)["products"] == 2
    assert imported(path, "--map", "product=linie")["products"] == 1
    assert imported(path)["products"] == 1


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "cannot be opened"),
        (["a.csv", "--map", "product=Nope"], "no column “Nope”"),
        (["a.csv", "--map", "product"], "FIELD=COLUMN"),
    ],
)
def test_failure_names_its_cause(tmp_path, arguments, cause):
    write(tmp_path / "a.csv", table_text(row("A")))
    with pytest.raises(CommandError, match=cause):
        run("import_catalog", tmp_path / arguments[0], *arguments[1:])
    assert not Garment.objects.exists()


def test_notify_mails_before_it_returns_and_only_for_new_garments(tmp_path, shopper, mailoutbox):
    choose_mail(user=shopper.user, choice="all", origin="signup")
    record_feedback(shopper=shopper, garment=make_garment(), verdict=1, origin="sheet")
    path = write(tmp_path / "a.csv", table_text(row("A", name="Cable jumper")))
    for _ in range(2):
        run("import_catalog", path, "--notify")
    assert len(mailoutbox) == 1 and "Cable jumper" in mailoutbox[0].body


@pytest.mark.django_db
def test_an_export_imports_back_unchanged_here_and_in_a_new_shop(tmp_path):
    write(tmp_path / "a.png", photo_bytes())
    sized = [row(f"T-{size}", product="T", size=size, name="Navy tee") for size in "SM"]
    others = [row("007", name="=SUM(A1)", photos="a.png"), row("H", status="draft", price="")]
    imported(write(tmp_path / "a.csv", table_text(*sized, *others, row("R", name="Red top"))))
    correct_garment(
        garment=Garment.objects.get(sku="R"), values={"colour": "", "status": "retired"}
    )
    before = list(Garment.objects.order_by("pk").values())
    export = run("export_catalog")
    assert ",'=SUM(A1)," in export

    outcome = imported(path := write(tmp_path / "export.csv", export), "--no-download")
    assert (outcome["created"], outcome["updated"], outcome["errors"]) == (0, 0, [])
    assert list(Garment.objects.order_by("pk").values()) == before

    Garment.objects.all().delete()
    imported(path, "--no-download")
    assert run("export_catalog") == export


@pytest.mark.django_db
def test_an_exports_labels_are_taken_over(tmp_path):
    rows = (row(sku, import_key=sku, labels="Regatta" * (sku < "D")) for sku in "ABCDEF")
    imported(write(tmp_path / "export.csv", table_text(*rows)))
    exported = csv.DictReader(io.StringIO(run("export_catalog")))
    assert [garment["sku"] for garment in exported if garment["labels"] == "Regatta"] == list("ABC")


def test_an_import_that_is_killed_publishes_nothing_and_finishes_when_run_again(tmp_path):
    shop = Installation(tmp_path / "shop")
    shop.run("migrate")
    path = write(tmp_path / "a.csv", table_text(*(row(f"S{number}") for number in range(8_000))))
    database = sqlite3.connect(shop.folder / "stylist.sqlite3")

    def statuses():
        return dict(database.execute("SELECT status, COUNT(*) FROM catalog_garment GROUP BY 1"))

    with subprocess.Popen(shop.command("import_catalog", path), env=shop.env) as process:
        wait_until(statuses, timeout=120)
        process.send_signal(signal.SIGKILL)
    assert list(statuses()) == ["draft"]

    assert json.loads(shop.run("import_catalog", path, "--json"))["created"] == 8_000
    assert statuses() == {"published": 8_000}
    database.close()


@pytest.mark.django_db
@pytest.mark.parametrize(("answer", "in_stock"), [("stock=Units left", False), ("stock=", True)])
def test_a_doubtful_column_changes_nothing_until_it_is_settled(tmp_path, answer, in_stock):
    garment = make_garment(sku="A")
    path = write(tmp_path / "a.csv", "sku,price,Units left\nA,25,0\n")
    with pytest.raises(CommandError, match=r"--map 'stock=Units left'.*--map stock=$"):
        imported(path)
    garment.refresh_from_db()
    assert garment.price == 40

    imported(path, "--map", answer)
    assert imported(path)["updated"] == 0
    garment.refresh_from_db()
    assert (garment.price, garment.in_stock) == (25, in_stock)


@pytest.mark.django_db
def test_an_export_by_the_first_release_imports_and_leaves_each_sizes_price(tmp_path):
    listed = [{"in_stock": size == "M", "size": size, "sku": f"T-{size}"} for size in "SM"]
    old = {"sku": "tee", "name": "Tee", "price": "22.00", "in_stock": "1", "sizes": "M"}
    old |= {"variants": json.dumps(listed), "import_key": "tee"}
    imported(export := write(tmp_path / "old.csv", table_text(old)))
    variants = Variant.objects.order_by("pk").values_list("sku", "price", "in_stock")
    assert list(variants.all()) == [("T-S", 22, False), ("T-M", 22, True)]

    imported(write(tmp_path / "prices.csv", "sku,price\nT-S,19\n"))
    assert imported(export)["updated"] == 0


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"price": "33"}, (33, "S|M")),
        ({"sizes": "M|L"}, (45, "M|L")),
        ({"in_stock": "0"}, (40, "")),
    ],
)
def test_an_export_may_be_edited_in_its_plain_cells(tmp_path, edit, expected):
    sized = [
        row(f"T-{s}", name="Tee", size=s, price=p, stock="2") for s, p in (("S", 40), ("M", 45))
    ]
    imported(
        write(
            tmp_path / "a.csv",
            table_text(*sized, row("T-L", name="Tee", size="L", price=50, stock="0")),
        )
    )
    (exported,) = csv.DictReader(io.StringIO(run("export_catalog")))
    imported(write(tmp_path / "b.csv", table_text(exported | edit)))
    assert Garment.objects.values_list("price", "sizes").get() == expected


@pytest.mark.django_db
def test_the_export_is_utf_8_whatever_the_locale(monkeypatch):
    make_garment(name="Café crème")
    monkeypatch.setattr("sys.stdout", terminal := io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    call_command("export_catalog")
    terminal.flush()
    assert "Café crème" in terminal.buffer.getvalue().decode()
