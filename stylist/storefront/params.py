"""Read garment ids from a request."""

from collections.abc import Iterable

from django.shortcuts import get_object_or_404

from catalog.models import Garment


def ids_in(texts: Iterable[str]) -> list[int]:
    """Whatever is not an id is left out."""
    return [int(text) for text in texts if text.isdecimal() and len(text) < 18]


def visible_garment(pk: int) -> Garment:
    return get_object_or_404(Garment.objects.visible(), pk=pk)
