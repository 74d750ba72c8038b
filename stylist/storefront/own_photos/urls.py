from django.urls import path

from stylist.storefront.own_photos import views

urlpatterns = [
    path("you/photos/", views.own_photos, name="own_photos"),
    path("you/photos/<int:pk>.jpg", views.picture, name="own_photo"),
    path("you/photos/<int:pk>/untag/", views.untag, name="untag_own_photo"),
    path("you/photos/<int:pk>/remove/", views.remove, name="remove_own_photo"),
]
