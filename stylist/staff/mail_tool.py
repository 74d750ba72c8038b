"""Customers' picks as a file for the shop's own mail tool."""

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from stylist.mail.kinds.weekly import PICKS, Weekly
from stylist.mail.pick_exports import profile_lines
from stylist.web.access import staff_required
from stylist.web.downloads import csv_download
from stylist.web.request import Request


@staff_required
@require_safe
def page(request: Request) -> HttpResponse:
    context = {"subscribers": Weekly().recipients(request.shop).count(), "picks": PICKS}
    return render(request, "staff/mail_tool.html", context)


@staff_required
@require_safe
def download(request: Request) -> StreamingHttpResponse:
    return csv_download("picks.csv", profile_lines(shop=request.shop))
