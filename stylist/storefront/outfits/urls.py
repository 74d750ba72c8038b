from django.urls import path

from stylist.storefront.outfits import basket, own_garments, views

urlpatterns = [
    path("outfits/", views.outfits, name="outfits"),
    path("outfits/change/", views.change_outfit, name="change_outfit"),
    path("outfits/photo/", own_garments.from_photo, name="outfit_from_photo"),
    path("outfits/basket/", basket.choose_sizes, name="basket"),
    path("outfits/saved/", views.saved_outfits, name="saved_outfits"),
    path("garments/<int:pk>/look/", views.complete_the_look, name="complete_the_look"),
]
