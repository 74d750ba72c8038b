import os

from django.core.wsgi import get_wsgi_application
from django.urls import resolve, reverse

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stylist.settings")

application = get_wsgi_application()
# Load the views now: forked web processes then share them, and no visitor waits for them.
reverse("home")
resolve("/trending", "stylist.api.endpoints")
