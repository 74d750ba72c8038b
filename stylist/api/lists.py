"""The lists that the API gives. Only `picks_for` knows anything of a shopper."""

import numpy as np

from catalog.models import Garment
from catalog.search.by_photo import more_like
from catalog.search.by_words import search_by_words
from catalog.search.ranks import Viewer
from recommender.engine import current_engine
from recommender.models import Departments, Shopper
from recommender.outfits.composer import OutfitComposer
from recommender.suggestions import Suggestion, taste_of
from recommender.trending import open_to_anyone, trending


def picks_for(shopper: Shopper, *, count: int) -> list[Suggestion]:
    """Their "For you" list. Until they like or buy something, what is trending in their limits."""
    taste = taste_of(shopper)
    if taste.has_likes:
        return taste.suggest(count)
    return trending(taste.engine, among=taste.allowed & ~taste.passed, count=count)


def trending_in(departments: str, *, count: int) -> list[Suggestion]:
    engine = current_engine()
    return trending(engine, among=open_to_anyone(engine, departments), count=count)


def similar_to(garment: Garment, *, count: int) -> list[Suggestion]:
    genders = garment.values_of("gender")
    departments = Departments.preset_for(genders[0] if len(genders) == 1 else "")
    viewer = _anyone(departments or Departments.BOTH)
    return _without_reasons(more_like(garment=garment, count=count, viewer=viewer))


def look_around(garment: Garment) -> list[Suggestion]:
    """The other pieces of the best outfit."""
    outfits = OutfitComposer(None, around=garment.pk).outfits(1)
    ids = [pk for outfit in outfits for pk in outfit.garment_ids if pk != garment.pk]
    pieces = Garment.objects.in_bulk(ids)
    return _without_reasons([pieces[pk] for pk in ids if pk in pieces])


def found_by(words: str, *, count: int) -> list[Suggestion]:
    results = search_by_words(text=words, count=count, viewer=_anyone(Departments.BOTH))
    return _without_reasons(results.garments)


def _anyone(departments: str) -> Viewer:
    engine = current_engine()
    no_taste = np.zeros(len(engine.snapshot), np.float32)
    return Viewer(engine.snapshot, open_to_anyone(engine, departments), no_taste)


def _without_reasons(garments: list[Garment]) -> list[Suggestion]:
    return [Suggestion(garment, "") for garment in garments]
