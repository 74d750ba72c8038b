from django.urls import path

from stylist.demo import views

urlpatterns = [
    path("", views.tour, name="demo_tour"),
    path("new-arrivals.zip", views.arrivals, name="demo_arrivals"),
    path("mailbox/", views.mailbox, name="demo_mailbox"),
    path("mailbox/<str:name>/", views.letter, name="demo_letter"),
    path("mailbox/<str:name>/html/", views.letter_html, name="demo_letter_html"),
]
