from typing import Any

from django import template
from django.template import RequestContext

from stylist.staff.navigation import navigation_for

register = template.Library()


@register.inclusion_tag("staff/parts/tabs.html", takes_context=True)
def staff_tabs(context: RequestContext) -> dict[str, Any]:
    return {"navigation": navigation_for(context["request"])}
