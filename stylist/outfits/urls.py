from django.urls import path

from stylist.outfits import own_garments, staff_views, views

urlpatterns = [
    path("outfits/", views.outfits, name="outfits"),
    path("outfits/change/", views.change_outfit, name="change_outfit"),
    path("outfits/photo/", own_garments.from_photo, name="outfit_from_photo"),
    path("outfits/saved/", views.saved_outfits, name="saved_outfits"),
    path("garments/<int:pk>/look/", views.complete_the_look, name="complete_the_look"),
    path("staff/looks/", staff_views.looks, name="staff_looks"),
    path("staff/looks/new/", staff_views.build_look, name="staff_build_look"),
    path("staff/looks/<int:pk>/delete/", staff_views.delete_look, name="staff_delete_look"),
]
