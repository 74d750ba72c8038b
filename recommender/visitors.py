"""Someone who tries the stylist before signing up.

A visitor has no row in any table. So the shop's model learns nothing from them, and no count or
export holds them, until `keep_answers` gives what they said to an account.
"""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from catalog.models import Garment
from recommender.engine import current_engine
from recommender.feedback import record_feedback_in_bulk
from recommender.models import Departments, Origin, Shopper, Verdict, birth_year_at
from recommender.needs import Sizes
from recommender.picking_sheet import choose_sheet
from recommender.stored_history import unsaved_history
from recommender.suggestions import Taste


@dataclass
class Visitor:
    gender: str
    age: int
    sizes: Sizes = field(default_factory=dict)
    sheet: list[int] = field(default_factory=list)  # as `Shopper.sheet`
    verdicts: dict[int, int] = field(default_factory=dict)  # by garment id
    seed: int = field(default_factory=lambda: secrets.randbits(32))  # of their sheet

    @property
    def liked(self) -> set[int]:
        return {pk for pk, verdict in self.verdicts.items() if verdict == Verdict.LIKED}

    def taste(self) -> Taste:
        unsaved = Shopper(
            gender=self.gender,
            birth_year=birth_year_at(self.age),
            departments=Departments.preset_for(self.gender),
            sizes=self.sizes,
            sheet=self.sheet,
        )
        engine = current_engine()
        history = unsaved_history(unsaved, self.verdicts, engine.snapshot, engine.lexicon)
        return Taste(unsaved, engine, history)

    def current_sheet(self) -> list[int]:
        return choose_sheet(self.taste(), seed=self.seed)

    def answer_sheet(self, *, shown: Collection[int], ticked: Collection[int]) -> None:
        """Take one page's ticks. Only the sheet's garments are remembered, so there are few."""
        self.sheet = self.current_sheet()
        verdicts = self.verdicts | {pk: int(pk in ticked) for pk in shown}
        self.verdicts = {pk: verdicts[pk] for pk in self.sheet if pk in verdicts}


@transaction.atomic
def keep_answers(*, visitor: Visitor, shopper: Shopper) -> None:
    """Add the visitor's ticks and sizes to a record. Sizes that it already states stay."""
    shopper.sizes = visitor.sizes | shopper.sizes
    shopper.sheet = shopper.sheet or visitor.sheet
    shopper.save(update_fields=["sizes", "sheet"])
    known = Garment.objects.visible().filter(pk__in=visitor.verdicts).values_list("pk", flat=True)
    rows = [(shopper.pk, pk, visitor.verdicts[pk], timezone.now()) for pk in known]
    record_feedback_in_bulk(rows=rows, origin=Origin.SHEET)
