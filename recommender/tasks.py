from celery import shared_task


@shared_task
def refit() -> None:
    from recommender.refitting import refit_taste  # SciPy and pandas are slow to load

    refit_taste()
