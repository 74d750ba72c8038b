"""Rates and sums of money, as staff pages show them."""

from decimal import Decimal

from django import template
from django.template import RequestContext

from stylist.staff.rates import rate

register = template.Library()

register.filter(rate)


@register.simple_tag(takes_context=True)
def rough_money(context: RequestContext, amount: Decimal | float) -> str:
    """A sum or an estimate: in whole units from 100 up."""
    return context["shop"].money(round(float(amount), 2 if -100 < amount < 100 else 0) or 0)
