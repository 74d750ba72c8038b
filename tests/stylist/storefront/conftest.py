import pytest

from recommender.feedback import record_feedback
from recommender.models import Origin, Verdict
from tests.factories import make_garment


@pytest.fixture
def likes_jumpers(shopper):
    """Liked four of five jumpers and none of five shirts. Returns an unseen jumper and shirt."""
    for style, likes in (("Jumper", 4), ("Shirt", 0)):
        for number in range(5):
            verdict = Verdict.LIKED if number < likes else Verdict.PASSED
            garment = make_garment(style=style)
            record_feedback(shopper=shopper, garment=garment, verdict=verdict, origin=Origin.SHEET)
    shirt = make_garment(style="Shirt", name="Oxford shirt", colour="Blue", sizes="S|M", price=30)
    jumper = make_garment(style="Jumper", name="Cable jumper", material="Wool", price=95)
    return jumper, shirt
