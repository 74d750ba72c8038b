from celery import shared_task


@shared_task
def retrain() -> None:
    from recommender.outfits.training import retrain_outfits  # SciPy is slow to load

    retrain_outfits()
