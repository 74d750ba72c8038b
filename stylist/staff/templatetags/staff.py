from typing import Any

from django import template
from django.conf import settings
from django.template import RequestContext

from core.disk import is_nearly_full
from stylist.mail.messages.links import utm_campaign
from stylist.mail.models import Mailing
from stylist.staff.navigation import navigation_for
from stylist.staff.results.freshness import current_totals
from stylist.staff.results.mailing_pages import WINDOWS

register = template.Library()


@register.inclusion_tag("staff/parts/tabs.html", takes_context=True)
def staff_tabs(context: RequestContext) -> dict[str, Any]:
    return {"navigation": navigation_for(context["request"])}


@register.simple_tag
def disk_is_nearly_full() -> bool:
    """A worker that finds no room cannot even record that, so the pages look for themselves."""
    return is_nearly_full(settings.DATA_DIR)


@register.inclusion_tag("staff/results/one_mailing.html", takes_context=True)
def mailing_totals(context: RequestContext, mailing: Mailing) -> dict[str, Any]:
    totals = next(iter(current_totals(Mailing.objects.filter(pk=mailing.pk))), None)
    return WINDOWS | {"shop": context["shop"], "totals": totals, "campaign": utm_campaign(mailing)}
