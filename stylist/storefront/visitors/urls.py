from django.urls import path

from stylist.storefront.visitors import views

urlpatterns = [
    path("start/", views.start, name="start"),
    path("start/sizes/", views.sizes, name="visitor_sizes"),
    path("start/pick/<int:number>/", views.sheet_page, name="visitor_sheet_page"),
    path("start/picks/", views.picks, name="visitor_picks"),
    path("start/keep/", views.keep, name="keep_ticks"),
]
