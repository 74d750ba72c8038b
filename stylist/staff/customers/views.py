from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from core.tables.csv_output import csv_lines
from recommender.models import Shopper
from stylist.customers import exports, uploads
from stylist.customers.files.reader import KINDS
from stylist.customers.models import CustomerUpload, OrderLine, Subscription
from stylist.staff.customers.forms import UploadForm
from stylist.staff.mail.import_form import ImportMailForm
from stylist.staff.table_forms import ColumnsForm, EncodingForm
from stylist.stores.models import Store
from stylist.web.access import staff_required
from stylist.web.downloads import csv_download
from stylist.web.request import Request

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
        "subscribers": Subscription.objects.subscribed().count(),
        "purchases": OrderLine.objects.pieces_kept(),
        "store": Store.connected(),
    }
    return render(request, "staff/customers/customers.html", context)


@staff_required
def upload_page(request: Request, pk: int) -> HttpResponse:
    upload = get_object_or_404(CustomerUpload, pk=pk)
    if request.htmx:
        if not upload.is_working:
            return HttpResponseClientRefresh()
        return render(request, "staff/customers/progress.html", {"upload": upload})
    skipped = Paginator(upload.skipped_rows.order_by("pk"), _PAGE_ROWS)
    context = {
        "upload": upload,
        "columns": _columns_form(upload),
        "mail_form": ImportMailForm(shop=request.shop),
        "encoding_form": EncodingForm(initial={"encoding": upload.encoding}),
        "page": skipped.get_page(request.GET.get("page")),
    }
    return render(request, "staff/customers/upload.html", context)


@staff_required
@require_POST
def decide(request: Request, pk: int) -> HttpResponse:
    upload = get_object_or_404(CustomerUpload, pk=pk)
    columns = _columns_form(upload, request.POST)
    if "discard" in request.POST:
        uploads.discard_upload(upload=upload)
    elif (encoding := EncodingForm(request.POST)).is_valid():
        uploads.change_encoding(upload=upload, **encoding.cleaned_data)
    elif (kind := request.POST.get("kind", "")) in CustomerUpload.Kind.values:
        uploads.change_kind(upload=upload, kind=kind)
    elif "first" in request.POST:
        uploads.set_date_order(upload=upload, day_first=request.POST["first"] == "day")
    elif columns.is_valid() and columns.choices_made:
        # Staff must see what the new columns give before anything is imported.
        uploads.read_again(upload=upload, columns=columns.choices_made)
    elif columns.is_valid() and "confirm" in request.POST:
        _confirm(request, upload)
    return redirect(upload)


def _confirm(request: Request, upload: CustomerUpload) -> None:
    form = ImportMailForm(request.POST, shop=request.shop)
    if form.is_valid():
        form.confirm(upload, vouched="vouched" in request.POST)
    for problems in form.errors.values():
        messages.error(request, f"Nothing was imported. {problems[0]}")


@staff_required
def skipped_rows(request: Request, pk: int) -> HttpResponseBase:
    upload = get_object_or_404(CustomerUpload, pk=pk)
    rows = upload.skipped_rows.order_by("pk").values_list("row", "message").iterator()
    return csv_download("rows-left-out.csv", csv_lines(("row", "problem"), rows))


@staff_required
def export_shoppers(request: Request) -> HttpResponseBase:
    return csv_download("customers.csv", exports.shopper_lines())


@staff_required
def export_feedback(request: Request) -> HttpResponseBase:
    return csv_download("feedback.csv", exports.feedback_lines())


def _columns_form(upload: CustomerUpload, data: QueryDict | None = None) -> ColumnsForm:
    return ColumnsForm(
        data,
        fields=KINDS[upload.kind].fields,
        mapping=upload.mapping,
        samples={header: upload.samples.get(header, []) for header in upload.headers},
        questions=upload.questions,
        folds_unused=bool(upload.doubt) or not upload.error,
    )
