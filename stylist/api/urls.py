from django.urls import path

from stylist.api import views

urlpatterns = [
    path("api/v1/", views.reference, name="api_root"),
    path("api/v1/docs", views.reference, name="api_reference"),
    path("api/v1/openapi.json", views.openapi, name="api_schema"),
    path("api/v1/<path:name>", views.call, name="api_call"),
]
