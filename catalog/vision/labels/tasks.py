import contextlib

from celery import shared_task
from django.conf import settings

from catalog.jobs import LeaseLost, unclaimed
from catalog.vision.labels.applying import apply_labels
from catalog.vision.labels.consulting import consult, request_for_arrivals
from catalog.vision.labels.models import Consultation, Label


@shared_task
def sweep() -> None:
    """Label what has arrived or changed, then give the language model's oldest request its turn."""
    apply_labels()
    if not settings.STYLIST_LLM_URL:
        return
    request_for_arrivals()
    waiting = Consultation.objects.filter(unclaimed(), finished_at=None).order_by("requested_at")
    if consultation := waiting.first():
        with contextlib.suppress(LeaseLost, Label.DoesNotExist):  # Staff deleted the label.
            consult(consultation=consultation)
