from django.urls import path

from stylist.staff.results import holdout_pages, mailing_pages, views

urlpatterns = [
    path("results/", views.results, name="staff_results"),
    path("results/mailings/", mailing_pages.mailings, name="staff_results_by_mailing"),
    path("results/tests/", holdout_pages.holdouts, name="staff_holdouts"),
    path("results/tests/<int:pk>/", holdout_pages.earlier_holdout, name="staff_holdout"),
    path("results/tests/<int:pk>/stop/", holdout_pages.stop, name="staff_holdout_stop"),
]
