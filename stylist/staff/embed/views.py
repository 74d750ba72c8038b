from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from stylist.api.customer_proofs import replace_signing_secret, signing_secret, token_for_customer
from stylist.api.keys import create_api_key, revoke_api_key
from stylist.api.models import ApiKey, Embed
from stylist.api.origins import allowed_origins, own_origin
from stylist.staff.embed.forms import KeyForm, OriginsForm, PreviewForm
from stylist.stores.models import Store
from stylist.web.access import staff_required
from stylist.web.request import Request

SNIPPETS = {"shopify": "shopify.liquid", "woocommerce": "woocommerce.php", "any": "any.html"}


@staff_required
@never_cache
def embed(request: Request) -> HttpResponse:
    initial = {"others": "\n".join(Embed.current().other_origins)}
    origins_form = OriginsForm(request.POST or None, initial=initial)
    if origins_form.is_valid():
        Embed.change(other_origins=origins_form.cleaned_data["others"])
        messages.success(request, "Saved.")
        return redirect("staff_embed")
    preview = PreviewForm(request.GET)
    customer = preview.is_valid() and preview.cleaned_data["customer"]
    own = {"site": own_origin(request), "secret": signing_secret()}
    context = own | {
        "snippets": {
            platform: render_to_string(f"api/snippets/{file}", own).strip()
            for platform, file in SNIPPETS.items()
        },
        "store": Store.connected(),
        "origins": allowed_origins(request.shop),
        "origins_form": origins_form,
        "preview": preview,
        "token": token_for_customer(customer) if customer else "",
    }
    return render(request, "staff/embed/embed.html", context)


@staff_required
@require_POST
def replace_secret(request: Request) -> HttpResponse:
    replace_signing_secret()
    messages.success(request, "The old secret no longer works. Put the new code in your shop.")
    return redirect("staff_embed")


@staff_required
@never_cache
def keys(request: Request) -> HttpResponse:
    form, secret = KeyForm(request.POST or None), ""
    if form.is_valid():
        # It is shown in this very response, since a message would put it in a cookie.
        form, secret = KeyForm(), create_api_key(name=form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "keys": ApiKey.objects.order_by("-pk")}
    return render(request, "staff/embed/keys.html", context)


@staff_required
@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    key = get_object_or_404(ApiKey, pk=pk)
    revoke_api_key(key=key)
    messages.success(request, f"“{key}” no longer works.")
    return redirect("staff_api_keys")
