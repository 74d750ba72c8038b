from django.urls import path

from stylist.staff.labels import views

urlpatterns = [
    path("labels/", views.index, name="staff_labels"),
    path("labels/<int:pk>/", views.label_page, name="staff_label"),
    path("labels/<int:pk>/verdict/", views.verdict, name="staff_label_verdict"),
    path("labels/<int:pk>/description/", views.description, name="staff_label_description"),
    path("labels/<int:pk>/publish/", views.publish, name="staff_label_publish"),
    path("labels/<int:pk>/settings/", views.details, name="staff_label_settings"),
    path("labels/<int:pk>/delete/", views.delete, name="staff_label_delete"),
    path("labels/<int:pk>/consult/", views.consult, name="staff_label_consult"),
]
