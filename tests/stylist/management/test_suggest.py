import csv
import io

import pytest
from django.core.management import CommandError, call_command

from stylist.mail.models import MailedGarment, Mailing
from tests.factories import make_garment, make_shopper
from tests.recommender.helpers import buy
from tests.stylist.mail.helpers import make_subscriber, send_weekly


@pytest.fixture
def suggest(db, tmp_path, capsys):
    def run(*options, emails=None):
        if emails is not None:
            (tmp_path / "emails.csv").write_text(emails)
            options = (tmp_path / "emails.csv", *options)
        call_command("suggest", *options)
        output, messages = capsys.readouterr()
        return list(csv.DictReader(io.StringIO(output))), messages

    return run


def test_subscribers_get_what_the_weekly_mail_then_sends_and_nothing_twice(suggest):
    ada = make_subscriber()
    buy(make_shopper())
    for number in range(8):
        make_garment(style="Jumper" if number % 2 else "Shirt", colour=f"Shade {number}")
    rows, _ = suggest()
    assert not Mailing.objects.exists()
    send_weekly()
    mailed = MailedGarment.objects.filter(in_look=False).order_by("rank")
    assert [(r["email"], int(r["rank"]), r["sku"], r["reason"]) for r in rows] == [
        (ada.email, pick.rank + 1, pick.garment.sku, pick.reason) for pick in mailed
    ]
    assert len(rows) == 6
    assert not {row["sku"] for row in rows} & {row["sku"] for row in suggest()[0]}


def test_a_file_is_answered_in_its_order_whoever_subscribes(suggest):
    for email in ("ada@example.com", "bo@example.com"):
        buy(make_shopper(email), style="Jeans", price=5, in_stock=False)
    make_shopper("new@example.com")
    make_garment(style="Shirt", in_stock=False)
    make_garment(sku="007", name="=Jeans", style="Jeans", price="59.5", photos=["a" * 32])
    listed = (
        "Email\nBo@example.com\nzed@example.com\nnew@example.com\nada@example.com\nbo@example.com\n"
    )
    rows, messages = suggest("--count", 1, emails=listed)
    assert [row["email"] for row in rows] == ["Bo@example.com", "ada@example.com"]
    assert rows[0] == {
        "email": "Bo@example.com",
        "rank": "1",
        "sku": "007",
        "name": "'=Jeans",
        "price": "59.50",
        "link": "https://shop.example/007?utm_source=stylist&utm_medium=email&utm_campaign=suggestions",
        "photo": f"http://testserver/photos/{'a' * 32}/mail.jpg",
        "reason": "you bought one pair of jeans",
    }
    assert "Row 3: No shopper is 'zed@example.com'." in messages
    assert "No picks for 1 of 3 shoppers" in messages


@pytest.mark.parametrize(
    ("options", "emails", "cause"),
    [
        ((), "name\nAda\n", "no email column"),
        ((), "email\nzed@example.com\n", "No row names a shopper"),
        (("--count", 0), None, "from 1 to 100"),
    ],
)
def test_a_useless_request_fails_with_its_cause(suggest, options, emails, cause):
    with pytest.raises(CommandError, match=cause):
        suggest(*options, emails=emails)
