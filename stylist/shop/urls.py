from django.urls import path

from stylist.shop import views

urlpatterns = [
    path("logo/<slug:version>.png", views.logo, name="shop_logo"),
    path("staff/shop/", views.details, name="staff_shop"),
]
