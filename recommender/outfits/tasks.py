from celery import shared_task


@shared_task(name="retrain_outfits")
def retrain() -> None:
    from recommender.outfits.retrain import retrain_outfits  # SciPy is slow to load

    retrain_outfits()
