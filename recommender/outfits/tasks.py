from celery import shared_task


@shared_task(name="retrain_outfits")
def retrain() -> None:
    # SciPy is slow to load.
    from recommender.outfits.prompt_pictures import prepare_guesses
    from recommender.outfits.retrain import retrain_outfits

    retrain_outfits()
    prepare_guesses()
