import re

from catalog.models import Batch, Garment
from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from stylist.customers.consent import ConsentRecord, apply_consent, give_consent
from stylist.customers.models import ConsentOrigin
from stylist.mail.announcements import announce_batch
from stylist.mail.mailings import start_weekly
from stylist.mail.models import Delivery
from stylist.mail.planning import plan_next_chunk
from stylist.mail.runner import finish_mailing
from tests.factories import make_garment, make_shopper, make_user


def make_subscriber(email=None, **fields):
    """A user who agreed to mail and likes a jumper, one that is no longer on sale."""
    shopper = make_shopper(email, **fields)
    give_consent(user=shopper.user, origin=ConsentOrigin.SIGNUP)
    liked = make_garment(style="Jumper", in_stock=False)
    record_feedback(shopper=shopper, garment=liked, verdict=Verdict.LIKED, origin=Origin.SHEET)
    return shopper.user


def make_customer(email, *, agreed=True):
    user = make_user(email)
    record = ConsentRecord(email, "given" if agreed else "not_given", source="a column")
    apply_consent(records=[record], origin=ConsentOrigin.IMPORT, evidence="customers.csv")
    return user


def announce(*garments):
    """Announce a published batch of garments with these fields, or of one jumper."""
    batch = Batch.objects.create(name="arrivals.csv", state=Batch.State.PUBLISHED)
    for fields in garments or [{"style": "Jumper"}]:
        make_garment(batch=batch, **fields)
    return announce_batch(batch=batch)


def planned(mailing):
    while plan_next_chunk(mailing=mailing):
        pass
    return mailing


def send_weekly():
    return finish_mailing(mailing=start_weekly())


def sell_out(*garments):
    Garment.objects.filter(pk__in=[garment.pk for garment in garments]).update(in_stock=False)


def states():
    return dict(Delivery.objects.values_list("user__email", "state"))


def recipients(smtp):
    return sorted(smtp.recipients)


def link_in(text, label):
    return re.search(rf"^{label}: (\S+)", text, re.MULTILINE)[1]


def skus_in(text):
    return re.findall(r"^Shop: https://shop.example/(\w+)", text, re.MULTILINE)
