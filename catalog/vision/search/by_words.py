"""Search by words: conditions are held to exactly, and names and the encoder order what is left."""

from dataclasses import dataclass

import numpy as np

from catalog.models import Garment
from catalog.vision.encoder import encode_texts, is_available
from catalog.vision.search.conditions import ask_the_photos, loosen_unused, match
from catalog.vision.search.names import name_index
from catalog.vision.search.query import Query, read_query
from catalog.vision.search.ranking import Viewer, best_rows, cosines, outlook
from catalog.vision.tagging.heads import Floats
from catalog.vision.tagging.tagger import Mask
from catalog.vision.vectors import Vectors, current_vectors
from catalog.vocabulary import current_lexicon

WORDING = "a photo of {}"
SHORTLIST = 100

# Each is added to a cosine, and a good match's is about 0.03 above a poor one's.
NAME = 0.04
PHOTO_AGREES = 0.005  # for each nat
TIER = 1.0


@dataclass(frozen=True)
class Results:
    query: Query
    garments: list[Garment]
    unconfirmed: set[int]  # ids of those that meet some condition only by their photo


def search_by_words(*, text: str, count: int, viewer: Viewer | None = None) -> Results:
    vectors, lexicon = current_vectors(), current_lexicon()
    snapshot, query = vectors.snapshot, read_query(text, lexicon)
    sees = is_available() and bool(vectors.known.any())
    if sees:
        query = loosen_unused(query, snapshot, lexicon)
    if not (query.words or query.conditions or query.has_price):
        return Results(query, [], set())
    shown, scores = outlook(viewer, snapshot)
    exact, possible = match(query, snapshot)
    in_name = name_index(snapshot).share_found(query.free_words)
    # With nothing else to go by, a garment needs some word in its name or a photo to compare.
    relevant = (
        bool(query.conditions or not query.free_words) | (in_name > 0) | (vectors.known & sees)
    )
    among = shown & relevant & (exact | (possible & vectors.known & sees))
    scores = scores + NAME * in_name + TIER * exact
    if sees and query.meaning and among.any():
        scores += _meaning_scores(query, vectors, among)
    rows = best_rows(scores, among, max(count, SHORTLIST))
    borne_out, agreement = ask_the_photos(query, vectors, rows)
    scores[rows] += PHOTO_AGREES * agreement
    rows = rows[exact[rows] | borne_out]
    rows = rows[np.argsort(-scores[rows], kind="stable")[:count]]
    return Results(query, snapshot.garments(rows), set(snapshot.ids[rows[~exact[rows]]].tolist()))


def _meaning_scores(query: Query, vectors: Vectors, among: Mask) -> Floats:
    [meaning] = encode_texts([WORDING.format(query.meaning.replace("-", " "))])
    scores = cosines(vectors.matrix, meaning, among)
    # A garment without a photo counts as a middling match.
    pictured = scores[among & vectors.known]
    return np.where(vectors.known, scores, pictured.mean() if len(pictured) else 0)
