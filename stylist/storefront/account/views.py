from django.contrib import auth, messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from recommender.models import Shopper
from stylist.accounts.personal_data import export_account
from stylist.customers.membership import delete_account, describe_shopper
from stylist.storefront.account.forms import AboutYouForm
from stylist.web.access import login_required
from stylist.web.request import Request


@login_required
def about_you(request: Request) -> HttpResponse:
    """For staff, and for anyone whose signup was finished by a code in another browser."""
    if Shopper.objects.filter(user=request.user).exists():
        return redirect("settings")
    form = AboutYouForm(request.POST or None)
    if form.is_valid():
        describe_shopper(user=request.user, **form.cleaned_data)
        return redirect("sheet")
    return render(request, "account/about_you.html", {"form": form})


@login_required
@never_cache
def download_data(request: Request) -> FileResponse:
    return FileResponse(export_account(request.user), as_attachment=True, filename="my-data.zip")


@login_required
def delete(request: Request) -> HttpResponse:
    if request.method != "POST":
        return render(request, "account/delete.html")
    delete_account(user=request.user)
    auth.logout(request)
    messages.success(request, "Your account and everything in it have been deleted.")
    return redirect("home")
