from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.views.decorators.http import require_safe

from catalog.photos.storage import SIZES, storage_name


@require_safe
def photo(request: HttpRequest, digest: str, size: str, extension: str) -> FileResponse:
    """Serve a stored photo. Its address holds its content's hash, so it is cached for good."""
    if size not in SIZES or extension != SIZES[size].extension:
        raise Http404
    try:
        file = default_storage.open(storage_name(digest, size))
    except FileNotFoundError:
        raise Http404 from None
    return FileResponse(
        file,
        content_type=f"image/{SIZES[size].options['format'].lower()}",
        headers={"Cache-Control": "public, max-age=31536000, immutable"},
    )
