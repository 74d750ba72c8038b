from django.urls import path

from stylist.mail import webhooks

urlpatterns = [path("m/hooks/<slug:provider>/", webhooks.provider_events, name="mail_webhook")]
