import pytest
from django.urls import reverse
from playwright.sync_api import expect

from catalog.labels.models import Label, LabelExample
from catalog.labels.teach import teach_label
from tests.factories import make_garment
from tests.labels import examples, make_label, no_labels, shown_on, stock  # noqa: F401

# ruff: noqa: F811

HTMX = {"HX-Request": "true"}


def url(label, action=""):
    return reverse(f"staff_label_{action}".rstrip("_"), args=[label.pk])


def tick(client, label, garment, verdict, **options):
    return client.post(
        url(label, "verdict"), {"garment": garment.pk, "verdict": verdict}, **options
    )


def test_staff_name_teach_and_publish_a_label_without_scripts(staff_client, stock):
    page = staff_client.post(reverse("staff_labels"), {"name": " Coastal  chic"}, follow=True)
    label = Label.objects.get(name="Coastal chic")
    assert "Is this Coastal chic?" in page.text
    for garment in stock["sea"][:3]:
        tick(staff_client, label, garment, "yes")
    for garment in stock["city"][:3]:
        page = tick(staff_client, label, garment, "no", follow=True)
    assert {card.garment for card in page.context["teaching"].cards} == set(stock["sea"])
    assert "3 of its 3 picks fit" in page.text
    assert not shown_on(label.name)

    staff_client.post(url(label, "publish"))
    assert shown_on(label.name) == set(stock["sea"])
    staff_client.post(url(label, "publish"), {"withdraw": ""})
    assert not shown_on(label.name)


def test_no_figure_is_shown_before_there_are_enough_examples(staff_client, stock):
    label = teach_label(
        name="Coastal", verdicts=examples(yes=stock["sea"][:4], no=stock["city"][:1])
    )
    page = staff_client.get(url(label)).text
    assert "So far: 4 and 1." in page
    assert "picks fit" not in page


def test_a_name_is_used_once_whatever_its_case(staff_client, no_labels):
    make_label("Coastal")
    page = staff_client.post(reverse("staff_labels"), {"name": "COASTAL"})
    assert "already a label called Coastal" in page.text


def test_a_skipped_garment_is_not_asked_again(staff_client, stock):
    label = make_label()
    teaching = staff_client.get(url(label)).context["teaching"]
    after = staff_client.get(url(label) + teaching.place_after_skip).context["teaching"]
    assert after.question not in (None, teaching.question)


@pytest.mark.parametrize(
    ("query", "count"), [("blue stripes", 8), ("city3", 1), ("disc", 8), ("the", 0)]
)
def test_garments_are_found_by_words_sku_or_part_of_a_name(staff_client, stock, query, count):
    page = staff_client.get(url(make_label()), {"q": query})
    assert len(page.context["teaching"].cards) == count


def test_odd_requests_change_nothing(staff_client, stock):
    label = make_label()
    odd = {"tab": "x", "page": "-1", "skip": ["x", "9" * 40], "q": "\0"}
    assert staff_client.get(url(label), odd).status_code == 200
    assert tick(staff_client, label, stock["sea"][0], "maybe").status_code == 400
    assert (
        staff_client.post(url(label, "verdict"), {"garment": 0, "verdict": "no"}).status_code == 400
    )
    assert staff_client.get(url(label, "delete")).status_code == 405
    assert staff_client.post(url(label, "consult")).status_code == 404
    assert not LabelExample.objects.exists()


def test_a_description_that_is_too_long_comes_back_with_the_reason(staff_client, stock):
    label, text = make_label(), "word " * 500
    page = staff_client.post(url(label, "description"), {"description": text}, headers=HTMX).text
    assert "at most 2000 characters" in page
    assert text in page


def test_renaming_and_grouping_reach_shoppers_at_once(staff_client, stock):
    both = examples(yes=stock["sea"][:3])
    first, second = (teach_label(name=name, verdicts=both) for name in ("One", "Two"))
    staff_client.post(url(first, "settings"), {"name": "Uno", "group": "Number"})
    assert shown_on("Uno") == shown_on("Two") == set(stock["sea"])
    staff_client.post(url(second, "settings"), {"name": "Two", "group": "number"})
    assert not shown_on("Uno") & shown_on("Two")
    staff_client.post(url(second, "delete"))
    assert shown_on("Uno") == set(stock["sea"])


def test_markup_stays_text(staff_client, no_labels):
    garments = [make_garment(name="<i>Top</i>", brand="<i>Maker</i>") for _ in range(3)]
    teach_label(name="<i>Rival</i>", group="<i>G</i>", verdicts=examples(yes=garments[:1]))
    label = teach_label(
        name="<i>Label</i>", group="<i>G</i>", verdicts={}, description="</textarea><i>"
    )
    pages = [
        staff_client.get(u) for u in (reverse("staff_labels"), url(label), url(label, "settings"))
    ]
    for page in (*pages, tick(staff_client, label, garments[1], "yes", headers=HTMX)):
        assert "&lt;i&gt;Label" in page.text
        assert "<i>" not in page.text


def test_the_list_costs_the_same_however_many_labels(
    staff_client, stock, django_assert_max_num_queries
):
    for number in range(12):
        teach_label(name=f"Label {number}", verdicts=examples(yes=stock["sea"][:2]))
    staff_client.get(reverse("staff_labels"))
    with django_assert_max_num_queries(10):
        assert "Label 11" in staff_client.get(reverse("staff_labels")).text


@pytest.mark.parametrize("model", ["label", "labelexample", "opinion", "consultation", "answer"])
def test_the_admin_lists_open(staff_client, stock, model):
    teach_label(name="Coastal", verdicts=examples(yes=stock["sea"][:2]))
    assert staff_client.get(reverse(f"admin:labels_{model}_changelist")).status_code == 200


@pytest.mark.browser
def test_teaching_in_a_browser(live_server, page, staff_client, stock):
    label = make_label()
    cookies = [
        {"name": name, "value": c.value, "url": live_server.url}
        for name, c in staff_client.cookies.items()
    ]
    page.context.add_cookies(cookies)
    page.goto(live_server.url + url(label))
    cards = page.locator("#gallery .card-name")

    order = cards.all_inner_texts()
    for garment in stock["night"][:3]:
        page.click(f"#yes-{garment.pk}")
        expect(page.locator(f"#yes-{garment.pk}")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(f"#yes-{garment.pk}")).to_be_focused()
    assert cards.all_inner_texts() == order
    assert "sequin" in page.input_value("#description-text")

    page.click("text=Sort again")
    expect(cards).to_have_text(["Disco dress"] * 8)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#figures")).to_contain_text("So far: 3 and 1.")
    page.click("text=Undo")
    expect(page.locator("#figures")).to_contain_text("So far: 3 and 0.")

    page.fill("#description-text", "Our own words.")
    page.click("#save-description")
    expect(page.locator("#description")).to_contain_text("Edited by staff")
    page.fill("#find", "blazer")
    page.keyboard.press("Enter")
    expect(cards).to_have_text(["Boardroom blazer"] * 8)
    page.click("text=Let it follow the examples")
    expect(page.locator("#description")).to_contain_text("Follows the examples")
    assert Label.objects.get().description.startswith("Our own words. Often")
