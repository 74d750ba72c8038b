"""Files that anyone may fetch: catalogue photos, the logo and the accent colour."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from catalog.photos.storage import SIZES, storage_name
from stylist.web.access import public
from stylist.web.request import Request

cached_for_good = cache_control(public=True, max_age=365 * 24 * 60 * 60, immutable=True)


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


@public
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
