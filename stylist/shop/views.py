from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from stylist.accounts.access import Request, public, staff_required
from stylist.shop.forms import ShopForm
from stylist.shop.models import Shop

cached_for_good = cache_control(public=True, max_age=365 * 24 * 60 * 60, immutable=True)


@staff_required
def details(request: Request) -> HttpResponse:
    # Not request.shop: a refused value would be drawn into the page around the form.
    form = ShopForm(request.POST or None, request.FILES or None, instance=Shop.current())
    if form.is_valid():
        form.save()
        messages.success(request, "Saved. Pages and mail now carry these details.")
        return redirect("staff_shop")
    return render(request, "staff/shop.html", {"form": form})


@public
@require_safe
@cached_for_good
def accent(request: Request, colour: str) -> HttpResponse:
    """The content security policy allows no inline style, so the colour comes as a file."""
    return HttpResponse(f":root {{ --accent: #{colour}; }}", content_type="text/css")


@public
@require_safe
@cached_for_good
def logo(request: Request, version: str) -> HttpResponse:
    """Any version gives the current logo, so that old mail still shows one."""
    if not request.shop.logo:
        raise Http404
    return HttpResponse(bytes(request.shop.logo), content_type="image/png")
