"""Search by words: conditions are held to exactly, and names and the encoder order what is left."""

from dataclasses import dataclass

import numpy as np

from catalog.labels.shown import current_labels
from catalog.models import Garment
from catalog.search.conditions import ask_the_photos, loosen_unused, match
from catalog.search.names import name_index
from catalog.search.query import Query, is_negated, read_query
from catalog.search.ranks import Viewer, best_rows, cosines, outlook
from catalog.snapshot import Snapshot
from catalog.sources import PHOTO
from catalog.vision.encoder import encode_texts, is_available
from catalog.vision.tagging.value_prompts import spell_out
from catalog.vision.vectors import Vectors, current_vectors
from catalog.vocabulary import current_lexicon
from core.arrays import Floats, Indices, Mask

SHORTLIST = 100

# Each is added to a cosine, where a good match is about 0.05 above a poor one.
EXACT = 4.0
LABELLED = 1.0  # Only sure garments carry a label, so the others follow instead of being dropped.
NAMED = 0.05
PHOTO_AGREES = 0.025  # for each nat


@dataclass(frozen=True)
class Results:
    query: Query
    labels: list[str]
    garments: list[Garment]
    unconfirmed: set[int]  # ids of those that meet some condition only by their photo


def search_by_words(*, text: str, count: int, viewer: Viewer | None = None) -> Results:
    vectors, lexicon = current_vectors(), current_lexicon()
    snapshot, query = vectors.snapshot, read_query(text, lexicon)
    seen = vectors.known & is_available()
    if seen.any():
        query = loosen_unused(query, snapshot, lexicon)
    if not (query.words or query.conditions or query.has_price):
        return Results(query, [], [], set())

    shown, nudges = outlook(viewer, snapshot)
    exact, possible = match(query, snapshot)
    labels, labelled, unwanted = _labels(query.meaning, snapshot)
    by_words = LABELLED * labelled + NAMED * name_index(snapshot).share_found(query.free_words)
    among = shown & ~unwanted & (exact | (possible & seen))
    if query.free_words and not query.conditions:
        among &= seen | (by_words > 0)
    scores = EXACT * exact + by_words + nudges
    if query.words and (among & seen).any():
        scores += _meaning_scores(query, vectors, among)
    rows = _best(query, vectors, scores, among, exact)[:count]
    unconfirmed = set(snapshot.ids[rows[~exact[rows]]].tolist())
    return Results(query, labels, snapshot.garments(rows), unconfirmed)


def _labels(text: str, snapshot: Snapshot) -> tuple[list[str], Floats, Mask]:
    """The labels asked for, the share of them that each garment has, and who has one unwanted."""
    labels = current_labels()
    wanted, held, unwanted = [], np.zeros(len(snapshot)), np.zeros(len(snapshot), bool)
    for name, start, _ in labels.find(text):
        has_label = np.isin(snapshot.ids, labels.snapshot.ids[labels.having(name)])
        if is_negated(text, start):
            unwanted |= has_label
        else:
            wanted.append(name)
            held += has_label
    return wanted, held / max(len(wanted), 1), unwanted


def _meaning_scores(query: Query, vectors: Vectors, among: Mask) -> Floats:
    [meaning] = encode_texts([spell_out(query.meaning)])
    scores = cosines(vectors.matrix, meaning, among)
    # A garment without a photo counts as a middling match.
    return np.where(vectors.known, scores, scores[among & vectors.known].mean())


def _best(query: Query, vectors: Vectors, scores: Floats, among: Mask, exact: Mask) -> Indices:
    """Shortlist, and let the tagger reorder the list and weed out its unconfirmed garments."""
    rows = best_rows(scores, among, SHORTLIST)
    borne_out, agreement = ask_the_photos(query, vectors, rows)
    # A value that was filled from the photo is only the tagger's opinion, and is weighed as such.
    is_guessed = exact[rows] & _described_by_photo(query, vectors.snapshot.ids[rows])
    order = np.argsort(EXACT * is_guessed - scores[rows] - PHOTO_AGREES * agreement, kind="stable")
    return rows[order[(exact[rows] | borne_out)[order]]]


def _described_by_photo(query: Query, ids: Indices) -> Mask:
    asked = {name for wish in query.conditions if not wish.negated for name, _ in wish.values}
    sources = Garment.objects.filter(pk__in=ids.tolist()).values_list("pk", "sources")
    return np.isin(ids, [pk for pk, of in sources if any(of.get(name) == PHOTO for name in asked)])
