from django.urls import path

from stylist.demo import views

urlpatterns = [
    path("", views.tour, name="demo_tour"),
    path("new-arrivals.zip", views.arrivals, name="demo_arrivals"),
    path("shop/", views.pretend_shop, name="demo_shop"),
    path("shop/products/<str:handle>", views.pretend_shop, name="demo_product"),
    path("mailbox/", views.mailbox, name="demo_mailbox"),
    path("mailbox/<str:name>/", views.letter, name="demo_letter"),
    path("mailbox/<str:name>/html/", views.letter_html, name="demo_letter_html"),
]
