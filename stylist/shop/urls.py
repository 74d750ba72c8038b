from django.urls import path, re_path

from stylist.shop import views

urlpatterns = [
    re_path(r"^accent/(?P<colour>[0-9a-fA-F]{6})\.css$", views.accent, name="shop_accent"),
    path("logo/<slug:version>.png", views.logo, name="shop_logo"),
    path("staff/shop/", views.details, name="staff_shop"),
]
