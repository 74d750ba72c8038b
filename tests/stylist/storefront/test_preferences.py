from recommender.models import Shopper
from stylist.customers.consent import Choice, choose_mail, current_choice
from stylist.storefront import preferences
from tests.factories import make_garment
from tests.recommender.helpers import buy


def save(client, **changes):
    form = {"departments": "womenswear", "gender": "Female", "age": 30}
    return client.post("/you/settings/", form | {"mail": "none", "initial-mail": "none"} | changes)


def shows(client, garment):
    return {garment.name in client.get(path).text for path in ("/for-you/", "/browse/")}


def test_a_budget_holds_on_every_page(shopper_client, likes_jumpers):
    jumper, shirt = likes_jumpers
    save(shopper_client, budget="50")
    assert (shows(shopper_client, jumper), shows(shopper_client, shirt)) == ({False}, {True})


def test_sizes_hide_only_garments_that_have_sizes(shopper_client, likes_jumpers):
    jumper, shirt = likes_jumpers
    make_garment(sizes="Large")
    save(shopper_client, sizes_Top="L")
    assert (shows(shopper_client, jumper), shows(shopper_client, shirt)) == ({True}, {False})


def test_a_rule_can_be_added_and_lifted(shopper_client, likes_jumpers):
    jumper, _ = likes_jumpers
    shopper_client.post("/you/settings/rules/", {"add": "material:Wool"})
    assert shows(shopper_client, jumper) == {False}
    shopper_client.post("/you/settings/rules/", {"remove": "material:Wool"})
    assert shows(shopper_client, jumper) == {True}


def test_a_rule_must_name_a_value_of_the_shop(shopper_client):
    shopper_client.post("/you/settings/rules/", {"add": "price:nonsense"})
    assert Shopper.objects.get().ruled_out == []


def test_departments_change_apart_from_gender(shopper_client):
    save(shopper_client, departments="menswear")
    assert Shopper.objects.values_list("gender", "departments").get() == ("Female", "menswear")


def test_mail_can_be_turned_on(shopper_client, shopper):
    save(shopper_client, mail="weekly")
    assert current_choice(shopper.user) == Choice.WEEKLY


def test_a_stale_tab_does_not_undo_an_unsubscribe(shopper_client, shopper):
    choose_mail(user=shopper.user, choice=Choice.ALL, origin="signup")
    choose_mail(user=shopper.user, choice=Choice.NONE, origin="mail")
    save(shopper_client, mail="all", **{"initial-mail": "all"})
    assert current_choice(shopper.user) == Choice.NONE


def test_what_was_taken_from_orders_is_shown_and_saving_does_not_make_it_a_choice(
    shopper_client, shopper
):
    buy(shopper, gender="Male", size="Medium", sizes="M|L")
    save(shopper_client, departments="")
    page = shopper_client.get("/you/settings/").text
    assert "For now we show you menswear." in page
    assert "From your orders: M." in page
    assert Shopper.objects.values_list("departments", "sizes").get() == ("", {})


def test_any_size_overrules_the_size_of_their_orders(shopper_client, shopper):
    buy(shopper, size="M")
    large = make_garment(sizes="L")
    assert shows(shopper_client, large) == {False}
    save(shopper_client, sizes_Top="any")
    assert shows(shopper_client, large) == {True}
    assert shopper_client.get("/you/settings/").context["form"]["sizes_Top"].value() == ["any"]


def test_a_brand_too_rare_to_be_listed_can_be_found_and_ruled_out(shopper_client, monkeypatch):
    monkeypatch.setattr(preferences, "MOST_LISTED", 1)
    for brand in ("Common", "Common", "Chloé & Co"):
        make_garment(brand=brand)
    page = shopper_client.get("/you/settings/").text
    assert "brand:Common" in page and "Chloé" not in page and 'name="find"' in page
    assert "brand:Chloé &amp; Co" in shopper_client.get("/you/settings/?find=chloe+co").text
    assert "Nothing on sale is called" in shopper_client.get("/you/settings/?find=zzz").text
