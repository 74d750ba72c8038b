"""Search by likeness: to a shopper's photo, or to another garment."""

import numpy as np
from PIL import Image

from catalog.attributes import ATTRIBUTES
from catalog.models import Garment
from catalog.refusals import may_be
from catalog.requests import understand
from catalog.search.conditions import Conditions, sought_by, within_limits
from catalog.search.ranks import Viewer, best_rows, cosines, shown_and_nudges
from catalog.search.results import Results, badges_for
from catalog.snapshot import Snapshot
from catalog.vision.colours import colour_shares
from catalog.vision.encoder import encode_images
from catalog.vision.tagging.current import current_tagger
from catalog.vision.tagging.tagger import Tag
from catalog.vision.vectors import Vectors, current_vectors, stored_vectors, unpack
from core.arrays import Floats, Indices, Mask

SHORTLIST = 60
PHOTOS_A_GARMENT = 6
NEIGHBOURS = 10

# Weights beside the cosine.
COLOURS = 0.05
CROWDING = 0.4
SAME_ITEM = 0.06
SAME_PHOTO = 1.02  # of the 1.05 that a cosine and the colours can reach
# The tagger's confidence in a photo's item.
LIKELY = 0.5
CERTAIN = 0.9


def search_by_photo(
    *, photo: Image.Image, count: int, text: str = "", viewer: Viewer | None = None
) -> Results:
    """Prices and attribute words in `text` narrow the search. Raises ModelUnavailable."""
    [vector] = encode_images([photo])
    vectors, request, tagger = current_vectors(), understand(text), current_tagger()
    snapshot, seen = vectors.snapshot, tagger.tag(vector[None])[0] if tagger else {}
    shown, nudges = shown_and_nudges(viewer, snapshot)
    conditions = Conditions(sought_by(request).conditions, snapshot)
    exact, possible = conditions.exact_and_possible()
    among = shown & within_limits(request, snapshot) & possible
    item = seen.get("item", Tag("", 0))
    is_certain = item.confidence >= CERTAIN
    # A skirt's photo is much like a top's in the same cloth, but it is skirts that are wanted.
    bonus = SAME_ITEM * (item.confidence >= LIKELY) * may_be([item.value], snapshot)
    rows = _shortlist(vectors, vector, among, bonus * is_certain)
    rows = rows[exact[rows] | conditions.ask_the_photos(vectors, rows)[0]]
    likeness = _closest_photos(snapshot, rows, vector, colour_shares(photo))
    scores = likeness + nudges[rows] - CROWDING * _crowding(vectors.matrix[rows])
    # The item may be misjudged, or the shop's own photo misfiled: the best match then stays first.
    stays = (likeness >= SAME_PHOTO) | ((scores == scores.max(initial=-np.inf)) & (not is_certain))
    scores += np.where(stays, SAME_ITEM, bonus[rows])
    rows = rows[np.argsort(-scores, kind="stable")[:count]]
    return Results(request, snapshot.garments(rows), badges_for(request, snapshot, rows), seen=seen)


def more_like(*, garment: Garment, count: int, viewer: Viewer | None = None) -> list[Garment]:
    """Other products of the same item, a colour of each: by photo, or else by attributes."""
    vectors = current_vectors()
    snapshot = vectors.snapshot
    shown, nudges = shown_and_nudges(viewer, snapshot)
    among = shown & ~np.isin(snapshot.products, snapshot.products[snapshot.ids == garment.pk])
    if items := garment.values_of("item"):
        among &= may_be(items, snapshot)
    alike = []
    if vectors.known.any() and (cover := stored_vectors().filter(digest=garment.cover).first()):
        [vector], [colours] = unpack([cover.vector]), unpack([cover.colours])
        rows = _shortlist(vectors, vector, among)
        scores = _closest_photos(snapshot, rows, vector, colours)
        scores += nudges[rows] - CROWDING * _crowding(vectors.matrix[rows])
        alike = snapshot.garments(rows[np.argsort(-scores, kind="stable")])
    if len(alike) < count:
        own = snapshot.matrix_of([[getattr(garment, attribute) for attribute in ATTRIBUTES]])
        shared = snapshot.matrix @ own.toarray()[0]
        alike += snapshot.garments(best_rows(shared + nudges, among & (shared > 0), SHORTLIST))
    by_product: dict[str | int, Garment] = {}
    for other in alike:
        by_product.setdefault(other.product or other.pk, other)
    by_product.pop(garment.product, None)
    return list(by_product.values())[:count]


def _shortlist(vectors: Vectors, vector: Floats, among: Mask, bonus: Floats | float = 0) -> Indices:
    if not (among := among & vectors.known).any():
        return np.zeros(0, np.intp)
    return best_rows(cosines(vectors.matrix, vector, among) + bonus, among, SHORTLIST)


def _closest_photos(snapshot: Snapshot, rows: Indices, vector: Floats, colours: Floats) -> Floats:
    """Covers make the shortlist, but a garment is judged by any of its photos, colours included."""
    ids = snapshot.ids[rows].tolist()
    found = Garment.objects.filter(pk__in=ids).values_list("pk", "photos")
    albums = {pk: photos[:PHOTOS_A_GARMENT] for pk, photos in found}
    likeness = _likeness({digest for album in albums.values() for digest in album}, vector, colours)
    closest = (max((likeness.get(d, 0) for d in albums.get(pk, ())), default=0) for pk in ids)
    return np.fromiter(closest, float)


def _crowding(covers: Floats) -> Floats:
    """How like its nearest neighbours each cover is. A common pose resembles every photo, so its
    likeness to the query counts for less."""
    if len(covers) <= 2 * NEIGHBOURS:
        return np.zeros(len(covers))
    return np.sort(covers @ covers.T)[:, -NEIGHBOURS - 1 : -1].mean(axis=1)


def _likeness(digests: set[str], vector: Floats, colours: Floats) -> dict[str, float]:
    photos = list(stored_vectors().filter(digest__in=digests))
    if not photos:
        return {}
    scores = unpack(photo.vector for photo in photos) @ vector
    scores += COLOURS * unpack(photo.colours for photo in photos) @ colours
    return dict(zip((photo.digest for photo in photos), scores.tolist(), strict=True))
