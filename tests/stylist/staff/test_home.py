from stylist.mail.models import AccountMail, State
from stylist.shop.models import Shop
from tests.factories import make_garment


def test_the_checklist_stays_until_every_step_is_done(staff_client):
    page = staff_client.get("/staff/").text
    assert "0 of 5 done" in page
    assert all(word in page for word in ("SPF", "DKIM", "DMARC", "http://testserver/start/"))

    Shop(pk=1, postal_address="1 Example Street", reply_to="hello@shop.example").save()
    make_garment()
    AccountMail.objects.create(to="staff@example.com", is_test=True, state=State.SENT)
    staff_client.post("/staff/checklist/records/")
    assert "4 of 5 done" in staff_client.get("/staff/").text

    staff_client.post("/staff/checklist/link/")
    assert "Going live" not in staff_client.get("/staff/").text


def test_it_says_which_of_the_mail_server_and_the_address_is_missing(staff_client, settings):
    settings.MAIL_HAS_SERVER = False
    page = staff_client.get("/staff/").text
    assert "There is no mail server" in page
    assert "There is no public address" not in page
    settings.STYLIST_URL = ""
    assert "There is no public address" in staff_client.get("/staff/").text
