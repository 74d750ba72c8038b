from pathlib import Path

from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path

from catalog.photos.storage import PHOTO_PATH
from catalog.photos.views import photo
from stylist.accounts.access import public

_areas = [
    ("", "stylist.storefront.urls"),
    ("", "stylist.accounts.urls"),
    ("", "stylist.shop.urls"),
    ("", "stylist.mail.urls"),
    ("", "stylist.search.urls"),
    ("", "stylist.outfits.urls"),
    ("", "stylist.operations.urls"),
    ("staff/", "stylist.staff.urls"),
    ("staff/", "stylist.staff.batches.urls"),
    ("staff/", "stylist.staff.labels.urls"),
    ("staff/", "stylist.staff.results.urls"),
    ("staff/", "stylist.customers.urls"),
]

urlpatterns = [
    *(
        path(prefix, include(module))
        for prefix, module in _areas
        if (Path(__file__).parent.parent / f"{module.replace('.', '/')}.py").exists()
    ),
    re_path(rf"^{PHOTO_PATH.pattern}$", public(photo), name="photo"),
    path("admin/", admin.site.urls),
]

if settings.STYLIST_DEMO:
    urlpatterns.append(path("demo/", include("stylist.demo.urls")))
