"""What a search found, and what may truly be said of it."""

from dataclasses import dataclass, field

import numpy as np

from catalog.labels.shown import current_labels
from catalog.language.requests import Request
from catalog.language.requests.request import describe_choice
from catalog.models import Garment
from catalog.refusals import described_as, is_checkable
from catalog.search.conditions import meeting, sought_by
from catalog.snapshot import Snapshot
from catalog.vision.tagging.tagger import Tag
from core.arrays import Indices


@dataclass(frozen=True)
class Badges:
    """A request's parts, in the shopper's terms. Its prices always hold, and are not among them."""

    held: list[str]  # by every result
    partly_held: list[str]
    unread: list[str]


@dataclass(frozen=True)
class Results:
    request: Request
    garments: list[Garment]
    badges: Badges
    unconfirmed: set[int] = field(default_factory=set)  # ids that fit only by their photo
    seen: dict[str, Tag] = field(default_factory=dict)  # in the photo that was searched with


def badges_for(request: Request, snapshot: Snapshot, rows: Indices) -> Badges:
    sought, labels = sought_by(request), current_labels()
    wanted = {
        **{name: np.isin(snapshot.ids, labels.garment_ids(name)) for name in request.labels},
        **{describe_choice(choice): meeting(choice, snapshot) for choice in sought.conditions},
        **{thing.words.capitalize(): described_as(thing, snapshot) for thing in sought.details},
    }
    checked = [refusal for refusal in request.refusals if is_checkable(refusal, snapshot)]
    unchecked = [str(refusal).lower() for refusal in request.refusals if refusal not in checked]
    return Badges(
        held=[
            *map(str, request.marks),
            *(words for words, has in wanted.items() if has[rows].all()),
            *map(str, checked),
        ],
        partly_held=[words for words, has in wanted.items() if not has[rows].all()],
        unread=[*request.unread, *unchecked],
    )
