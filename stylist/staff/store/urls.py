from django.urls import path

from stylist.staff.store import views

urlpatterns = [
    path("store/", views.store, name="staff_store"),
    path("store/connect/<slug:platform>/", views.connect, name="staff_store_connect"),
    path("store/keys/", views.keys, name="staff_store_keys"),
    path("store/sync/", views.sync_now, name="staff_store_sync"),
    path("store/offer-again/", views.offer_again, name="staff_store_offer_again"),
    path("store/retire-others/", views.retire_others, name="staff_store_retire_others"),
    path("store/disconnect/", views.disconnect, name="staff_store_disconnect"),
]
