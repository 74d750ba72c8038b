import io
from datetime import timedelta

import time_machine
from django.core.management import call_command
from django.utils import timezone

from catalog.models import Garment
from stylist.customers.models import Consent, OrderLine, Subscription


def sync(*options):
    """Run the command, and give what it said."""
    said = io.StringIO()
    call_command("sync_store", *options, stderr=said)
    return said.getvalue()


def later(**duration):
    return time_machine.travel(timezone.now() + timedelta(**duration))


def on_sale():
    """Each garment's name and colour -> its price and sizes."""
    garments = Garment.objects.on_sale()
    return {f"{g.name} {g.colour}".strip(): (g.price, g.sizes) for g in garments}


def order_lines(*fields):
    return sorted(OrderLine.objects.values_list("shopper__user__email", *fields))


def subscribers():
    return set(
        Subscription.objects.filter(consent=Consent.GIVEN).values_list("user__email", flat=True)
    )
