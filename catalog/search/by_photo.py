"""Search by likeness: to a shopper's photo, or to another garment."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from catalog.models import Garment
from catalog.search.conditions import ask_the_photos, match, meeting, undecided
from catalog.search.query import Condition, Query, read_query
from catalog.search.ranks import Viewer, best_rows, cosines, outlook
from catalog.vision.colours import colour_shares
from catalog.vision.encoder import encode_images
from catalog.vision.tagging.current import current_tagger
from catalog.vision.tagging.tagger import Tag
from catalog.vision.vectors import Vectors, current_vectors, stored_vectors, unpack
from catalog.vocabulary import current_lexicon
from core.arrays import Floats, Indices, Mask

SHORTLIST = 60
PHOTOS_A_GARMENT = 6
NEIGHBOURS = 10

# Weights beside the cosine.
COLOURS = 0.05
CROWDING = 0.4


@dataclass(frozen=True)
class PhotoResults:
    query: Query
    garments: list[Garment]
    seen: dict[str, Tag]


def search_by_photo(
    *, photo: Image.Image, count: int, text: str = "", viewer: Viewer | None = None
) -> PhotoResults:
    """Prices and attribute words in `text` narrow the search. Raises ModelUnavailable."""
    [vector] = encode_images([photo])
    vectors, query = current_vectors(), read_query(text, current_lexicon())
    shown, nudges = outlook(viewer, vectors.snapshot)
    exact, possible = match(query, vectors.snapshot)
    rows = _shortlist(vectors, vector, shown & (exact | possible))
    rows = rows[exact[rows] | ask_the_photos(query, vectors, rows)[0]]
    garments = _by_closest_photo(vectors, rows, vector, colour_shares(photo), nudges)
    tagger = current_tagger()
    return PhotoResults(query, garments[:count], tagger.tag(vector[None])[0] if tagger else {})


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
        same_item = Condition(tuple(("item", item) for item in items))
        among &= meeting(same_item, snapshot) | undecided(same_item, snapshot)
    alike = []
    if vectors.known[row] and (cover := stored_vectors().filter(digest=garment.cover).first()):
        [colours] = unpack([cover.colours])
        rows = _shortlist(vectors, vectors.matrix[row], among)
        alike = _by_closest_photo(vectors, rows, vectors.matrix[row], colours, nudges)
    if len(alike) < count:
        shared = snapshot.matrix @ snapshot.matrix[[row]].toarray()[0]
        alike += snapshot.garments(best_rows(shared + nudges, among & (shared > 0), SHORTLIST))
    by_product: dict[str | int, Garment] = {}
    for other in alike:
        by_product.setdefault(other.product or other.pk, other)
    return list(by_product.values())[:count]


def _shortlist(vectors: Vectors, vector: Floats, among: Mask) -> Indices:
    if not (among := among & vectors.known).any():
        return np.zeros(0, np.intp)
    return best_rows(cosines(vectors.matrix, vector, among), among, SHORTLIST)


def _by_closest_photo(
    vectors: Vectors, rows: Indices, vector: Floats, colours: Floats, nudges: Floats
) -> list[Garment]:
    """Covers make the shortlist, but a garment is judged by any of its photos, colours included."""
    garments = vectors.snapshot.garments(rows)
    albums = {garment: garment.photos[:PHOTOS_A_GARMENT] for garment in garments}
    likeness = _likeness({digest for album in albums.values() for digest in album}, vector, colours)
    offsets = nudges[rows] - CROWDING * _crowding(vectors.matrix[rows])
    offset = dict(zip(vectors.snapshot.ids[rows].tolist(), offsets.tolist(), strict=True))

    def score(garment: Garment) -> float:
        return offset[garment.pk] + max((likeness.get(d, 0) for d in albums[garment]), default=0)

    return sorted(garments, key=score, reverse=True)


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
