from django.urls import include, path

from stylist.storefront.account import views

urlpatterns = [
    path("account/about-you/", views.about_you, name="about_you"),
    path("account/my-data.zip", views.download_data, name="download_data"),
    path("account/delete/", views.delete, name="delete_account"),
    path("account/", include("allauth.urls")),
]
