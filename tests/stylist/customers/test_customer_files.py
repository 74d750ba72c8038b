from datetime import UTC, datetime

import pytest
from django.core.management import CommandError

from stylist.accounts.models import User
from stylist.customers.consent import choose_mail
from stylist.customers.models import ConsentEvent, Customer, Subscription
from tests.stylist.customers.helpers import consents, counts_in, subscribed

SUPPRESSION = '"[{{""reason"": ""{}"", ""timestamp"": ""2026-05-01T09:00:00+00:00""}}]"'
EXPORTS = {
    "Shopify": (
        """Customer ID,First Name,Email,Accepts Email Marketing,Accepts SMS Marketing,Tax Exempt
        '7,Una,una@example.com,yes,no,no
        '8,Val,val@example.com,no,yes,no""",
        {"una": "given", "val": "not_given"},
    ),
    "Matrixify": (
        """ID,Email,State,Email Marketing: Status,Email Marketing: Level,Email Marketing: Updated At
        7,una@example.com,disabled,subscribed,single_opt_in,2026-01-05 10:00:00 +0000
        8,val@example.com,enabled,not_subscribed,single_opt_in,""",
        {"una": "given", "val": "not_given"},
    ),
    "Klaviyo": (
        f"""Email,Accepts Marketing,Email Marketing Consent,Email Suppressions
        una@example.com,false,SUBSCRIBED,[]
        val@example.com,true,SUBSCRIBED,{SUPPRESSION.format("SPAM_COMPLAINT")}
        wyn@example.com,true,SUBSCRIBED,{SUPPRESSION.format("HARD_BOUNCE")}
        xia@example.com,true,SUBSCRIBED,{SUPPRESSION.format("A_NEW_REASON")}
        yan@example.com,true,NEVER_SUBSCRIBED,[]""",
        {"una": "given", "val": "complained", "wyn": "bounced"}
        | {"xia": "unsubscribed", "yan": "never_given"},
    ),
    "Mailchimp's unsubscribed": (
        """Email Address,OPTIN_TIME,OPTIN_IP,UNSUB_TIME,UNSUB_CAMPAIGN_TITLE,UNSUB_REASON,LEID
        una@example.com,2024-01-05 10:00:00,192.0.2.1,2026-02-01 08:00:00,Spring,NORMAL,1""",
        {"una": "unsubscribed"},
    ),
    "Mailchimp's cleaned": (
        """Email Address,OPTIN_TIME,CLEAN_TIME,CLEAN_CAMPAIGN_TITLE
        una@example.com,2024-01-05 10:00:00,2026-02-01 08:00:00,Spring""",
        {"una": "bounced"},
    ),
    "Wix": (
        """First Name,Email 1,Email 2,Email subscriber status,SMS subscriber status
        Una,una@example.com,,Subscribed,Never subscribed
        Val,val@example.com,,Unsubscribed,Subscribed
        Wyn,wyn@example.com,,Never subscribed,Subscribed""",
        {"una": "given", "val": "unsubscribed", "wyn": "never_given"},
    ),
    "a database's": (
        """E-Mail-Adresse;Newsletter;consent date
        una@example.com;ja;0000-00-00 00:00:00
        val@example.com;nein;0000-00-00 00:00:00""",
        {"una": "given", "val": "not_given"},
    ),
    "a status": (
        "email,status\nuna@example.com,subscribed\nval@example.com,cleaned",
        {"una": "given", "val": "bounced"},
    ),
    "no header": ("Una,una@example.com\nVal,val@example.com", {"una": "given", "val": "given"}),
}


@pytest.mark.parametrize("system", EXPORTS)
def test_each_export_gives_its_answers_even_when_vouched_for(run, system):
    text, expected = EXPORTS[system]
    said = run("import_shoppers", text, options=["--consented"])
    assert consents() == expected
    counts = counts_in(said)
    assert sum(counts.values()) == len(expected)
    assert counts["Subscribed"] == len(subscribed())
    events = ConsentEvent.objects.count()
    run("import_shoppers", text, options=["--consented"])
    assert ConsentEvent.objects.count() == events


def test_vouching_is_not_suggested_for_a_list_of_noes(run):
    assert "--consented" not in run("import_shoppers", EXPORTS["Mailchimp's unsubscribed"][0])
    assert "--consented" in run("import_shoppers", "val@example.com")


def test_a_no_outweighs_a_later_file_that_is_vouched_for(run):
    run("import_shoppers", "email,consent", "una@example.com,no")
    said = run("import_shoppers", "email", "una@example.com", options=["--consented"])
    assert subscribed() == set()
    assert "A yes in this file, but not subscribed: 1" in said


def test_a_no_with_only_a_day_beats_a_yes_of_that_day(run):
    for answer in ("no,2026-03-04", "yes,2026-03-04 18:00"):
        run("import_shoppers", "email,consent,consent date", f"una@example.com,{answer}")
    assert subscribed() == set()
    run("import_shoppers", "email,consent,consent date", "una@example.com,yes,2026-03-05")
    assert Subscription.objects.get(consent="given").decided_at == datetime(2026, 3, 5, tzinfo=UTC)


def test_a_no_that_still_bears_the_date_of_the_yes_beats_a_later_yes(run):
    header = "email,consent,consent date"
    run("import_shoppers", header, "una@example.com,yes,2025-03-04")
    choose_mail(user=User.objects.get(), choice="all", origin="settings")
    for _ in range(2):
        run("import_shoppers", header, "una@example.com,no,2025-03-04")
    assert (subscribed(), ConsentEvent.objects.count()) == (set(), 3)


def test_the_date_of_opting_in_does_not_date_a_no(run):
    for answer in ("no,2024-01-05", "yes,2025-01-05"):
        run("import_shoppers", "email,consent,opt in date", f"una@example.com,{answer}")
    assert subscribed() == set()


def test_cells_that_are_not_understood_are_reported_and_a_no_still_counts(run):
    rows = ("una,maybe,,,", "val,yes,soon,,", "wyn,no,soon,,", "xia,no,,,old", "yan,yes,,ask her,")
    lines = [row.replace(",", "@example.com,", 1) for row in rows]
    said = run("import_shoppers", "email,consent,consent date,opt out,age", *lines)
    assert "Row 2: “maybe” is not a yes or a no" in said
    assert "Row 3: The date “soon” cannot be read" in said
    assert "Row 6: “ask her” is not a yes, a no or a date" in said
    assert counts_in(said) == {"Subscribed": 0, "Not subscribed": 1, "Rows left out": 4}
    run("import_shoppers", *(line.split(",")[0] for line in lines), options=["--consented"])
    assert subscribed() == {"una@example.com", "val@example.com"}


@pytest.mark.parametrize(
    ("header", "cell", "field"),
    [
        ("Wants our newsletter", "no", "consent"),
        ("Werbung erlaubt", "0", "consent"),
        ("List A", "unsubscribed", "consent"),
        ("OK?", "N", "consent"),
        ("Do not mail", "1", "refusal"),
        ("Opt-out time", "2026-01-05", "refusal_date"),
    ],
)
def test_an_unread_column_about_consent_stops_the_import(run, header, cell, field):
    # A header that shows it is doubted even if the first rows are blank.
    blanks = ["una@example.com,"] * (0 if field == "consent" else 250)
    lines = (f"email,{header}", *blanks, f"una@example.com,{cell}")
    with pytest.raises(CommandError) as refusal:
        run("import_shoppers", *lines, options=["--consented"])
    assert f"{field}={header}'. To ignore it, give --map {field}=" in str(refusal.value)
    assert not User.objects.exists()
    run("import_shoppers", *lines, options=["--consented", f"--map={field}={header}"])
    assert (User.objects.count(), subscribed()) == (1, set())
    assert "As chosen before" in run("import_shoppers", *lines)


@pytest.mark.parametrize(("header", "cell"), [("List", "Unsubscribed"), ("Date", "2026-01-05")])
def test_a_consent_column_does_not_silence_another(run, header, cell):
    with pytest.raises(CommandError, match=f"“{header}” is not read"):
        run("import_shoppers", f"email,consent,{header}", f"una@example.com,yes,{cell}")


def test_a_wrongly_chosen_column_unsubscribes_nobody(run):
    lines = ("email,consent,town", "una@example.com,yes,Bath")
    run("import_shoppers", *lines)
    with pytest.raises(CommandError, match="No row"):
        run("import_shoppers", *lines, options=["--map=refusal=town"])
    assert subscribed() == {"una@example.com"}


def test_a_doubtful_column_can_be_ignored(run):
    run(
        "import_shoppers",
        "email,OK?",
        "una@example.com,N",
        options=["--consented", "--map=consent="],
    )
    assert subscribed() == {"una@example.com"}


def test_a_file_of_the_other_kind_changes_nothing(run):
    orders = ("Email,Accepts Marketing,Lineitem sku", "una@example.com,yes,A")
    with pytest.raises(CommandError, match=r"file of orders.*“Lineitem sku”.*--map email=Email"):
        run("import_shoppers", *orders)
    with pytest.raises(CommandError, match="list of customers"):
        run("import_feedback", "email,consent", "una@example.com,yes")
    assert not User.objects.exists()
    run("import_shoppers", *orders, options=["--map=email=Email"])
    assert subscribed() == {"una@example.com"}


def test_a_file_changes_only_the_details_that_it_has(run):
    def details():
        return Customer.objects.values_list("first_name", "tags", "store_id").get()

    run(
        "import_shoppers",
        "Customer ID,First Name,Email,Tags",
        '\'7,Una,una@example.com,"vip, Bath"',
    )
    run("import_shoppers", "email,customer id", "una@example.com,55")
    assert details() == ("Una", "vip|Bath", "7")
    run("import_shoppers", "email,first name,tags", "una@example.com,Oona,")
    assert details() == ("Oona", "", "7")
