"""The list of batches, and the form that starts one."""

from collections import Counter
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from catalog.attributes import ATTRIBUTES
from catalog.batches.start import start_upload
from catalog.batches.unpack import MAX_UPLOAD_BYTES, UPLOAD_TOO_LARGE
from catalog.export import export_lines
from catalog.models import Batch
from core.tables.csv_output import csv_lines
from stylist.publishing.feed import stock_warning
from stylist.publishing.publish_and_mail import shop_fields
from stylist.stores.health import store_warning
from stylist.web.access import staff_required
from stylist.web.downloads import csv_download
from stylist.web.request import Request

TEMPLATE_ROW = {
    "sku": "JUM-001",
    "name": "Green lambswool jumper",
    "price": "65.00",
    "link": "https://shop.example/products/green-lambswool-jumper",
    "photos": "jum-001.jpg|jum-001-back.jpg",
    **dict.fromkeys(ATTRIBUTES, ""),
    "gender": "Female",
    "item": "Top",
    "occasion": "Casual",
    "style": "Jumper",
    "colour": "Green",
    "sleeve": "Long",
    "material": "Wool|Cashmere",
}


class ClosingUploadHandler(TemporaryFileUploadHandler):
    """Closes each file once it has come, or a few thousand photos would use up the open files."""

    def file_complete(self, file_size: int) -> Any:
        upload: Any = super().file_complete(file_size)
        upload.file.file.close()  # The wrapper still deletes it when the request ends.
        return upload


@staff_required
@csrf_exempt  # The check reads the whole body, so it is made below, after these two steps.
def uploads(request: Request) -> HttpResponseBase:
    if request.method != "POST":
        return _page(request)
    if int(request.headers.get("Content-Length") or 0) > MAX_UPLOAD_BYTES:
        return _page(request, error=UPLOAD_TOO_LARGE)
    request.upload_handlers = [ClosingUploadHandler(request)]
    return _receive(request)


@staff_required
@require_safe
def template(request: Request) -> HttpResponseBase:
    lines = csv_lines(list(TEMPLATE_ROW), [TEMPLATE_ROW.values()])
    return csv_download("garments-template.csv", lines)


@staff_required
@require_safe
def export(request: Request) -> HttpResponseBase:
    return csv_download("catalogue.csv", export_lines())


@csrf_protect
def _receive(request: Request) -> HttpResponse:
    files: list[Any] = request.FILES.getlist("files")
    if not files:
        return _page(request, error="Choose a table, a ZIP or some photos.")
    name, count = Counter(file.name for file in files).most_common(1)[0]
    if count > 1:
        return _page(request, error=f"Several files are named {name}. Upload the folder as a ZIP.")
    paths = {file.name: Path(file.temporary_file_path()) for file in files}
    batch = start_upload(files=paths, **shop_fields())
    url = reverse("batches:detail", args=[batch.pk])
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def _page(request: Request, error: str = "") -> HttpResponse:
    batches = Batch.objects.exclude(state=Batch.State.DISCARDED).order_by("-pk")
    # Of a source's many readings, only those that brought garments or wait for staff are news.
    waiting = Q(state__in=[Batch.State.MAPPING, Batch.State.REVIEW])
    batches = batches.filter(~Q(origin__in=Batch.SCHEDULED) | Q(created_count__gt=0) | waiting)
    context = {
        "page": Paginator(batches, 20).get_page(request.GET.get("page")),
        "error": error,
        "warning": stock_warning(),
        "store_warning": store_warning(),
        "max_bytes": MAX_UPLOAD_BYTES,
        "max_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "staff/batches/uploads.html", context)
