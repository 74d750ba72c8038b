from collections.abc import Iterable
from itertools import chain

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def csv_download(file_name: str, lines: Iterable[str]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        chain(["\N{BYTE ORDER MARK}"], lines),  # Without it, Excel does not take the file as UTF-8.
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, file_name) or ""},
    )
