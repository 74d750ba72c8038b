from celery import shared_task

from catalog.vision.indexer import index_for_a_while
from core.jobs import wake

TURN_SECONDS = 30


@shared_task(name="index_photos")
def sweep() -> None:
    if index_for_a_while(seconds=TURN_SECONDS):
        wake(sweep)
