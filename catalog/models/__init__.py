"""Garments, the vocabulary that describes them, and the batches that bring them in."""

from catalog.models.batches import Batch, BatchQuerySet, Entry, Feed, Listing, Problem
from catalog.models.garments import Garment, GarmentQuerySet, Variant, VariantHistory
from catalog.models.photos import DownloadedPhoto, UnusedPhoto
from catalog.models.stamps import (
    CATALOG,
    COLLECTIONS,
    DETAILS,
    HANDLES,
    PHOTOS,
    STOCK,
    VOCABULARY,
    WORDS,
    catalogue_stamp,
)
from catalog.models.terms import ATTRIBUTE_CHOICES, Term

__all__ = [
    "ATTRIBUTE_CHOICES",
    "CATALOG",
    "COLLECTIONS",
    "DETAILS",
    "HANDLES",
    "PHOTOS",
    "STOCK",
    "VOCABULARY",
    "WORDS",
    "Batch",
    "BatchQuerySet",
    "DownloadedPhoto",
    "Entry",
    "Feed",
    "Garment",
    "GarmentQuerySet",
    "Listing",
    "Problem",
    "Term",
    "UnusedPhoto",
    "Variant",
    "VariantHistory",
    "catalogue_stamp",
]
