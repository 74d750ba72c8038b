import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from core.disk import is_disk_full


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, wherever in the request that arose."""
    is_full = is_disk_full(sys.exception())
    page = render_to_string("500.html", {"is_disk_full": is_full})
    return HttpResponse(page, status=507 if is_full else 500)
