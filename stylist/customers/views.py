from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from catalog.importing.spreadsheet import csv_lines
from recommender.models import Shopper
from stylist.accounts.access import Request, staff_required
from stylist.customers import uploads
from stylist.customers.forms import ColumnsForm, UploadForm
from stylist.customers.models import CustomerUpload, Purchase
from stylist.mail.models import Consent, Subscription
from stylist.staff.batches.downloads import csv_download

_PAGE_ROWS = 25


@staff_required
def customers(request: Request) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        return redirect(uploads.start_upload(**form.cleaned_data))
    history = Paginator(CustomerUpload.objects.order_by("-pk"), _PAGE_ROWS)
    context = {
        "form": form,
        "page": history.get_page(request.GET.get("page")),
        "shoppers": Shopper.objects.count(),
        "subscribers": Subscription.objects.filter(consent=Consent.GIVEN).count(),
        "purchases": Purchase.objects.count(),
    }
    return render(request, "customers/customers.html", context)


@staff_required
def upload_page(request: Request, pk: int) -> HttpResponse:
    upload = get_object_or_404(CustomerUpload, pk=pk)
    if request.htmx:
        if not upload.is_working:
            return HttpResponseClientRefresh()
        return render(request, "customers/progress.html", {"upload": upload})
    skipped = Paginator(upload.skipped_rows.order_by("pk"), _PAGE_ROWS)
    context = {
        "upload": upload,
        "columns": ColumnsForm(upload),
        "page": skipped.get_page(request.GET.get("page")),
    }
    return render(request, "customers/upload.html", context)


@staff_required
@require_POST
def decide(request: Request, pk: int) -> HttpResponse:
    upload = get_object_or_404(CustomerUpload, pk=pk)
    columns = ColumnsForm(upload, request.POST)
    if "discard" in request.POST:
        uploads.discard_upload(upload=upload)
    elif columns.is_valid() and columns.has_changed():
        # Staff must see what the new columns give before anything is imported.
        uploads.read_again(upload=upload, mapping=columns.cleaned_data)
    elif columns.is_valid() and "confirm" in request.POST:
        uploads.confirm_upload(upload=upload, vouched="vouched" in request.POST)
    return redirect(upload)


@staff_required
def skipped_rows(request: Request, pk: int) -> HttpResponseBase:
    upload = get_object_or_404(CustomerUpload, pk=pk)
    rows = upload.skipped_rows.order_by("pk").values_list("row", "message").iterator()
    return csv_download("rows-left-out.csv", csv_lines(("row", "problem"), rows))
