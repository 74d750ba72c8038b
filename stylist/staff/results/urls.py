from django.urls import path

from stylist.staff.results import views

urlpatterns = [path("results/", views.results, name="staff_results")]
