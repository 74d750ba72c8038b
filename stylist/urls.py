from django.conf import settings
from django.contrib import admin
from django.urls import include, path

handler500 = "stylist.web.errors.server_error"

urlpatterns = [
    path("", include("stylist.storefront.urls")),
    path("", include("stylist.api.urls")),
    path("", include("stylist.web.urls")),
    path("", include("stylist.mail.urls")),
    path("", include("stylist.stores.urls")),
    path("", include("stylist.operations.urls")),
    path("staff/", include("stylist.staff.urls")),
    path("admin/", admin.site.urls),
]

if settings.STYLIST_DEMO:
    urlpatterns.append(path("demo/", include("stylist.demo.urls")))
