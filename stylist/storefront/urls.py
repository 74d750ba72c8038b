from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")

urlpatterns = [
    path("", page, name="home"),
    path("for-you/", page, name="for_you"),
    path("about-you/", page, name="about_you"),
    path("settings/", page, name="settings"),
    path("pick/", page, name="sheet"),
    path("garments/<int:pk>/", page, name="garment"),
    path("garments/<int:pk>/verdict/", page, name="give_verdict"),
]
