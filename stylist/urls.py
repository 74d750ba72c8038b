from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path

from catalog.photos.storage import PHOTO_PATH
from catalog.photos.views import photo
from stylist.accounts.access import public

urlpatterns = [
    path("", include("stylist.storefront.urls")),
    path("", include("stylist.accounts.urls")),
    path("", include("stylist.shop.urls")),
    path("", include("stylist.mail.urls")),
    path("", include("stylist.search.urls")),
    path("", include("stylist.outfits.urls")),
    path("", include("stylist.operations.urls")),
    path("staff/", include("stylist.staff.urls")),
    path("staff/", include("stylist.staff.batches.urls")),
    path("staff/", include("stylist.staff.labels.urls")),
    path("staff/", include("stylist.staff.results.urls")),
    path("staff/", include("stylist.customers.urls")),
    re_path(rf"^{PHOTO_PATH.pattern}$", public(photo), name="photo"),
    path("admin/", admin.site.urls),
]

if settings.STYLIST_DEMO:
    urlpatterns.append(path("demo/", include("stylist.demo.urls")))
