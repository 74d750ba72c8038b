"""Search by words: conditions are held to exactly, and words and the encoder order what is left."""

import numpy as np

from catalog.labels.shown import current_labels
from catalog.language.requests import Request, Thing
from catalog.language.spelling import stems
from catalog.models import Garment
from catalog.refusals import described_as
from catalog.requests import understand
from catalog.search.conditions import Conditions, sought_by, within_limits
from catalog.search.mentions import named, share_found
from catalog.search.ranks import Viewer, best_rows, cosines, shown_and_nudges
from catalog.search.results import Results, badges_for
from catalog.snapshot import Snapshot
from catalog.sources import PHOTO
from catalog.vision.encoder import encode_texts, is_available, knows_word
from catalog.vision.tagging.value_prompts import spell_out
from catalog.vision.vectors import Vectors, current_vectors
from catalog.vocabulary import current_lexicon
from core.arrays import Floats, Indices, Mask

SHORTLIST = 100

# Each is added to a cosine, where a good match is about 0.05 above a poor one.
EXACT = 4.0
LABELLED = 1.0  # Only sure garments carry a label, so the others follow instead of being dropped.
CALLED = 1.0
DETAILED = 0.02
NAMED = 0.05
PHOTO_AGREES = 0.025  # for each nat

LIKE_REFUSED = 0.3  # A photo that may show a refused thing, but not surely, comes later.
CLEAR_MATCH = 0.075  # a cosine that misspelt garments reach, and nonsense does not


def search_by_words(*, text: str, count: int, viewer: Viewer | None = None) -> Results:
    vectors, request = current_vectors(), understand(text)
    snapshot, sought = vectors.snapshot, sought_by(request)
    seen = vectors.known & is_available()
    conditions = Conditions(sought.conditions, snapshot)
    called = conditions.loosen_unused(current_lexicon()) if seen.any() else False
    exact, possible = conditions.exact_and_possible()
    if request.free_words:  # Whoever types "Black Forest cardigan" wants it, though it is green.
        exact |= named([word for word in stems(request.words) if word.isalnum()], snapshot)

    shown, nudges = shown_and_nudges(viewer, snapshot)
    among = shown & within_limits(request, snapshot) & (exact | (possible & seen))
    by_words = _word_scores(request, sought.details, snapshot) + CALLED * called
    by_meaning: Floats = np.zeros(len(snapshot))
    if request.words and (among & seen).any():
        by_meaning = _meaning_scores(request, vectors, among)
    if not (sought.conditions or request.labels or request.free_words):
        among &= bool(request.has_price or request.refusals or request.marks)
    elif not conditions.met:
        is_known = sought.conditions or request.labels or by_words.any()
        may_guess = bool(is_known or _makes_sense(request, by_meaning[among & seen]))
        among &= (by_words > 0) | (seen & may_guess)

    scores = EXACT * exact + by_words + by_meaning + nudges
    rows = _best(conditions, vectors, scores, among, exact)[:count]
    return Results(
        request,
        snapshot.garments(rows),
        badges_for(request, snapshot, rows),
        unconfirmed=set(snapshot.ids[rows[~exact[rows]]].tolist()),
    )


def _word_scores(request: Request, details: tuple[Thing, ...], snapshot: Snapshot) -> Floats:
    scores = NAMED * share_found(request.free_words, snapshot)
    for name in request.labels:
        has_label = np.isin(snapshot.ids, current_labels().garment_ids(name))
        scores += LABELLED / len(request.labels) * has_label
    for detail in details:
        scores += DETAILED * described_as(detail, snapshot)
    return scores


def _meaning_scores(request: Request, vectors: Vectors, among: Mask) -> Floats:
    [meaning] = encode_texts([spell_out(request.words)])
    if request.refusals:
        unwanted = ", ".join(refusal.things[0].words for refusal in request.refusals)
        meaning = meaning - LIKE_REFUSED * encode_texts([spell_out(unwanted)])[0]
    scores = cosines(vectors.matrix, meaning, among)
    # A garment without a photo counts as a middling match.
    return np.where(vectors.known, scores, scores[among & vectors.known].mean())


def _makes_sense(request: Request, by_meaning: Floats) -> bool:
    """The encoder ranks photos for any letters at all, and as surely for "asdfgh" as for "cosy"."""
    if not len(by_meaning):
        return False
    return by_meaning.max() >= CLEAR_MATCH or any(map(knows_word, request.free_words))


def _best(
    conditions: Conditions, vectors: Vectors, scores: Floats, among: Mask, exact: Mask
) -> Indices:
    """Shortlist, and let the tagger reorder the list and weed out its unconfirmed garments."""
    rows = best_rows(scores, among, SHORTLIST)
    borne_out, agreement = conditions.ask_the_photos(vectors, rows)
    # A value that was filled from the photo is only the tagger's opinion, and is weighed as such.
    is_guessed = exact[rows] & _described_by_photo(conditions, vectors.snapshot.ids[rows])
    order = np.argsort(EXACT * is_guessed - scores[rows] - PHOTO_AGREES * agreement, kind="stable")
    return rows[order[(exact[rows] | borne_out)[order]]]


def _described_by_photo(conditions: Conditions, ids: Indices) -> Mask:
    asked = {attribute for condition in conditions.met for attribute, _ in condition}
    sources = Garment.objects.filter(pk__in=ids.tolist()).values_list("pk", "sources")
    return np.isin(ids, [pk for pk, of in sources if any(of.get(name) == PHOTO for name in asked)])
