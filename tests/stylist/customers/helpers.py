import io
import re

from django.core.management import call_command

from recommender.models import Feedback, Verdict
from stylist.customers.models import OrderLine, Subscription
from stylist.customers.suppressions import suppressions_of


def subscribed():
    return set(Subscription.objects.filter(consent="given").values_list("user__email", flat=True))


def consents():
    rows = Subscription.objects.values_list("user__email", "consent")
    return {email.partition("@")[0]: consent for email, consent in rows}


def likes():
    liked = Feedback.objects.filter(verdict=Verdict.LIKED)
    return set(liked.values_list("garment__sku", flat=True))


def sold():
    """Each line's garment, size, quantity and quantity refunded."""
    fields = ("garment__sku", "size", "quantity", "refunded_quantity")
    return sorted(OrderLine.objects.values_list(*fields))


def counts_in(said):
    [line] = [line for line in said.splitlines() if "Rows left out: " in line]
    return {label: int(number) for label, number in re.findall(r"(\w[^:]*): (\d+)\.", line)}


def printed_by(command):
    call_command(command, stdout=(printed := io.StringIO()))
    return printed.getvalue().splitlines()


def find_suppressed(addresses):
    return {address: reason for address, reason, _ in suppressions_of(addresses)}
