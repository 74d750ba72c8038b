from django.urls import path

from stylist.staff.embed import views

urlpatterns = [
    path("embed/", views.embed, name="staff_embed"),
    path("embed/secret/", views.replace_secret, name="staff_embed_secret"),
    path("api-keys/", views.keys, name="staff_api_keys"),
    path("api-keys/<int:pk>/revoke/", views.revoke, name="staff_revoke_api_key"),
]
