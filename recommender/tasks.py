from celery import shared_task


@shared_task(name="refit_taste")
def refit() -> None:
    from recommender.refit import refit_taste  # SciPy and pandas are slow to load

    refit_taste()
