from django.urls import path

from stylist.staff.customers import customer_pages, edit_page, views

urlpatterns = [
    path("customers/all/", customer_pages.find, name="staff_find_customer"),
    path("customers/all/<int:pk>/", customer_pages.customer_page, name="staff_customer_page"),
    path("customers/all/<int:pk>/edit/", edit_page.edit, name="staff_customer_edit"),
    path(
        "customers/all/<int:pk>/edit/preview/",
        edit_page.preview,
        name="staff_customer_edit_preview",
    ),
    path("customers/", views.customers, name="staff_customers"),
    path("customers/customers.csv", views.export_shoppers, name="staff_export_shoppers"),
    path("customers/feedback.csv", views.export_feedback, name="staff_export_feedback"),
    path("customers/<int:pk>/", views.upload_page, name="staff_customer_upload"),
    path("customers/<int:pk>/decide/", views.decide, name="staff_customer_decide"),
    path("customers/<int:pk>/left-out.csv", views.skipped_rows, name="staff_customer_skipped"),
]
