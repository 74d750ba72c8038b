"""Search by likeness: to a shopper's photo, or to another garment."""

import numpy as np
from PIL import Image

from catalog.language.requests import Value
from catalog.models import Garment
from catalog.requests import understand
from catalog.search.conditions import Conditions, sought_by, undecided, within_limits
from catalog.search.ranks import Viewer, best_rows, cosines, outlook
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
SAME_KIND = {"item": 0.06, "style": 0.02}
SAME_PHOTO = 1.02  # of the 1.05 that a cosine and the colours can reach
RECOGNISED = 0.5  # the tagger's confidence from which they count


def search_by_photo(
    *, photo: Image.Image, count: int, text: str = "", viewer: Viewer | None = None
) -> Results:
    """Prices and attribute words in `text` narrow the search. Raises ModelUnavailable."""
    [vector] = encode_images([photo])
    vectors, request, tagger = current_vectors(), understand(text), current_tagger()
    snapshot, seen = vectors.snapshot, tagger.tag(vector[None])[0] if tagger else {}
    shown, nudges = outlook(viewer, snapshot)
    conditions = Conditions(sought_by(request).conditions, snapshot)
    exact, possible = conditions.exact_and_possible()
    bonus = _of_the_kind_seen(seen, snapshot)
    rows = _shortlist(vectors, vector, shown & within_limits(request, snapshot) & possible, bonus)
    rows = rows[exact[rows] | conditions.ask_the_photos(vectors, rows)[0]]
    ranked = _by_closest_photo(vectors, rows, vector, colour_shares(photo), nudges, bonus)
    garments = ranked[:count]
    rows = snapshot.rows_of([garment.pk for garment in garments])
    return Results(request, garments, badges_for(request, snapshot, rows), seen=seen)


def more_like(*, garment: Garment, count: int, viewer: Viewer | None = None) -> list[Garment]:
    """Other products of the same item, a colour of each: by photo, or else by attributes."""
    vectors = current_vectors()
    snapshot = vectors.snapshot
    [row] = snapshot.rows_of([garment.pk])
    if row < 0:
        return []
    shown, nudges = outlook(viewer, snapshot)
    among = shown & (snapshot.products != snapshot.products[row])
    if items := garment.values_of("item"):
        among &= _may_be("item", items, snapshot)
    alike = []
    if vectors.known[row] and (cover := stored_vectors().filter(digest=garment.cover).first()):
        [colours] = unpack([cover.colours])
        rows = _shortlist(vectors, vectors.matrix[row], among)
        alike = _by_closest_photo(
            vectors, rows, vectors.matrix[row], colours, nudges, np.zeros(len(snapshot))
        )
    if len(alike) < count:
        shared = snapshot.matrix @ snapshot.matrix[[row]].toarray()[0]
        alike += snapshot.garments(best_rows(shared + nudges, among & (shared > 0), SHORTLIST))
    by_product: dict[str | int, Garment] = {}
    for other in alike:
        by_product.setdefault(other.product or other.pk, other)
    return list(by_product.values())[:count]


def _may_be(attribute: str, names: list[str], snapshot: Snapshot) -> Mask:
    is_blank = undecided((Value(attribute, names[0]),), snapshot)
    return snapshot.having_kind_of(attribute, *names) | is_blank


def _of_the_kind_seen(seen: dict[str, Tag], snapshot: Snapshot) -> Floats:
    """A skirt's photo is much like a top's in the same cloth, but it is skirts that are wanted."""
    bonus = np.zeros(len(snapshot))
    for attribute, weight in SAME_KIND.items():
        if (tag := seen.get(attribute)) and tag.confidence >= RECOGNISED:
            bonus += weight * _may_be(attribute, [tag.value], snapshot)
    return bonus


def _shortlist(vectors: Vectors, vector: Floats, among: Mask, bonus: Floats | float = 0) -> Indices:
    if not (among := among & vectors.known).any():
        return np.zeros(0, np.intp)
    return best_rows(cosines(vectors.matrix, vector, among) + bonus, among, SHORTLIST)


def _by_closest_photo(
    vectors: Vectors, rows: Indices, vector: Floats, colours: Floats, nudges: Floats, bonus: Floats
) -> list[Garment]:
    """Covers make the shortlist, but a garment is judged by any of its photos, colours included."""
    garments = vectors.snapshot.garments(rows)
    albums = {garment: garment.photos[:PHOTOS_A_GARMENT] for garment in garments}
    likeness = _likeness({digest for album in albums.values() for digest in album}, vector, colours)
    closest = {
        garment.pk: max((likeness.get(digest, 0) for digest in album), default=0)
        for garment, album in albums.items()
    }
    ids = vectors.snapshot.ids[rows].tolist()
    scores = np.array([closest.get(pk, 0.0) for pk in ids])
    # The shop's own photo of a garment finds it, however that garment is filed.
    scores += np.where(scores >= SAME_PHOTO, bonus.max(initial=0), bonus[rows])
    scores += nudges[rows] - CROWDING * _crowding(vectors.matrix[rows])
    score_of = dict(zip(ids, scores.tolist(), strict=True))
    return sorted(garments, key=lambda garment: -score_of[garment.pk])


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
