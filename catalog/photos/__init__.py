"""Catalogue photos: decoding, storing and serving them."""

from catalog.photos.decoder import BadPhoto, open_photo
from catalog.photos.storage import photo_url, read_photo, store_photo

__all__ = ["BadPhoto", "open_photo", "photo_url", "read_photo", "store_photo"]
