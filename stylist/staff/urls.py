from django.urls import path

from stylist.staff import home

urlpatterns = [
    path("", home.home, name="staff_home"),
    path("checklist/<slug:step>/", home.tick, name="staff_tick"),
]
