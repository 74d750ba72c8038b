import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stylist.settings")
# The web process runs Django's checks. In a worker they would only load every view.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("stylist")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks()
