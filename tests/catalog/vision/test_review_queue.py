import random

import pytest

from catalog.vision.models import Guess
from catalog.vision.tagging import review_queue
from catalog.vision.tagging.blank_attributes import _replace_guesses
from catalog.vision.tagging.review_queue import Bookmark, page_of_guesses, settle_guess
from catalog.vision.tagging.tagger import Tag
from tests.factories import make_garment

pytestmark = pytest.mark.django_db


def guess_anew(garment_ids, rng):
    tags = {(pk, "colour"): Tag("Red", rng.randrange(8) / 10) for pk in garment_ids}
    _replace_guesses(garment_ids, tags)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("refits", [0, 3])
def test_paging_misses_no_card_while_staff_answer_and_the_tagger_refits(monkeypatch, seed, refits):
    monkeypatch.setattr(review_queue, "PAGE_SIZE", 3)
    rng, garment_ids = random.Random(seed), [make_garment().pk for _ in range(20)]
    guess_anew(garment_ids, rng)
    shown, after = [], None
    for number in range(40):
        page = page_of_guesses(after=after)
        shown += [guess.garment_id for guess in page.guesses]
        if not page.next:
            break
        for guess in rng.sample(page.guesses, rng.randrange(4)):
            settle_guess(garment=guess.garment, attribute="colour", value="Pink")
        if number < refits:
            guess_anew(list(Guess.objects.values_list("garment", flat=True)), rng)
        after = Bookmark.read(page.next.text)
    assert set(shown) == set(garment_ids) and not page.next
    assert refits or len(shown) == len(garment_ids)
