from django.urls import path

from stylist.stores import webhooks

urlpatterns = [path("store/webhook/", webhooks.receive, name="store_webhook")]
