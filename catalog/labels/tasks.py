import contextlib

from celery import shared_task
from django.conf import settings

from catalog.labels.apply import apply_labels
from catalog.labels.consultations import consult, request_for_arrivals
from catalog.labels.models import Consultation, Label
from core.jobs import LeaseLost, unclaimed


@shared_task(name="apply_labels")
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
