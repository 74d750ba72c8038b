"""What a shopper does with an outfit: saves it, likes it or dislikes it."""

from collections.abc import Collection
from typing import Any

from django.db import transaction

from recommender.models import PhotoLike, Shopper
from recommender.outfits.models import Outfit, Piece, signature_of


@transaction.atomic
def react_to_outfit(
    *,
    shopper: Shopper,
    garment_ids: Collection[int],
    own_garment: PhotoLike | None = None,
    prompt: str = "",
    **reaction: Any,
) -> Outfit:
    """Set `is_saved` or `verdict`. An outfit left with neither is forgotten.

    Its garments get no verdict of their own: a good coat can be in a bad outfit.
    """
    if own_garment:
        reaction |= {"own_garment": own_garment, "own_noun": noun_for(own_garment)}
    outfit, is_new = Outfit.objects.update_or_create(
        shopper=shopper,
        signature=signature_of(garment_ids),
        defaults=reaction,
        create_defaults={"prompt": prompt, **reaction},
    )
    if not outfit.is_saved and outfit.verdict is None:
        outfit.delete()
    elif is_new:
        Piece.objects.bulk_create(Piece(outfit=outfit, garment_id=pk) for pk in set(garment_ids))
    return outfit


def noun_for(own_garment: PhotoLike) -> str:
    """Such as "green skirt"."""
    described = own_garment.attributes
    names = described.get("colour", [])[:1] + (described.get("style") or ["piece"])[:1]
    return " ".join(names).lower()
