from celery import shared_task

from catalog.jobs import wake
from catalog.vision.indexing import index_for_a_while

TURN_SECONDS = 30


@shared_task
def sweep() -> None:
    if index_for_a_while(seconds=TURN_SECONDS):
        wake(sweep)
