from django.urls import path

from stylist.operations import views

urlpatterns = [path("health/", views.health, name="health")]
