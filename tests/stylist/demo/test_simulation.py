from catalog.models import Garment
from recommender.refit import refit_taste
from stylist.demo import customers, simulation
from stylist.earnings.models import MailingTotals
from stylist.earnings.totals import store_totals
from stylist.holdout.models import Holdout
from stylist.holdout.outcome import outcome_of
from stylist.mail.models import AccountMail, Delivery, Mailing
from tests.factories import make_garment


def test_the_simulated_past_has_orders_a_sale_and_a_finished_test(db, client, monkeypatch):
    monkeypatch.setattr(customers, "CUSTOMERS", 150)
    for number in range(100):
        make_garment(gender=("Female", "Male")[number % 2], price=50)
    for _ in range(2):
        simulation.simulate_past()
    refit_taste()
    store_totals()

    outcome = outcome_of(Holdout.objects.get())
    assert outcome.effect and not outcome.awaits_orders
    held_out = outcome.holdout.members.filter(is_held_out=True).values("user")
    assert not Delivery.objects.filter(user__in=held_out, sent_at__lt=outcome.holdout.ends_at)
    weekly = MailingTotals.objects.filter(mailing__kind="weekly")
    assert len(weekly) == 6
    assert all(totals.clicked and totals.revenue for totals in weekly)
    assert MailingTotals.objects.get(mailing__grouping="sale").sent
    assert Garment.objects.filter(price=35, former_price=50).count() == 30
    assert not Mailing.objects.unfinished() and not AccountMail.objects.exists()
    assert client.get("/api/v1/trending").json()["garments"][0]["reason"] == "selling fast"
