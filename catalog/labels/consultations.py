"""Use a language model as Jiang et al. (2024) do: describe in rounds, merge, then yes or no."""

import base64
import contextlib
import io
from datetime import datetime
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from catalog.attributes import ATTRIBUTES
from catalog.labels import endpoint_prompts
from catalog.labels.learning.descriptions import FEWEST_EXAMPLES, without_written
from catalog.labels.models import Consultation, Label, Opinion
from catalog.labels.teach import retrain, set_written
from catalog.labels.trained_labels import TrainedLabels
from catalog.models import Garment
from catalog.photos import read_photo
from core.arrays import Indices

if TYPE_CHECKING:
    from catalog.labels.endpoint import Endpoint

ROUNDS = 3
EXAMPLES_A_ROUND = 5  # of each kind
LONGEST_PORTRAIT = 400  # characters of a garment's description


def request_consultation(*, label: Label, arrivals_since: datetime | None = None) -> Consultation:
    """Start a new turn with a full budget, unless one is waiting or under way."""
    consultation, _ = Consultation.objects.get_or_create(label=label)
    Consultation.objects.filter(pk=label.pk, finished_at__isnull=False).update(
        requested_at=timezone.now(),
        arrivals_since=arrivals_since,
        finished_at=None,
        calls=0,
        answered=0,
        problems=[],
    )
    return consultation


def request_for_arrivals() -> None:
    """Labels that have been put to the model are put to it again for garments new since."""
    if newest := Garment.objects.aggregate(newest=Max("published_at"))["newest"]:
        behind = Consultation.objects.filter(
            label__is_published=True, finished_at__isnull=False, requested_at__lt=newest
        )
        for last in behind.select_related("label"):
            request_consultation(label=last.label, arrivals_since=last.requested_at)


def consult(*, consultation: Consultation) -> bool:
    """Run a waiting turn to its end. False if it is done already, or another process has it."""
    from catalog.labels.endpoint import Endpoint, OutOfCalls

    if not consultation.claim(finished_at=None):
        return False
    endpoint, label, problems = Endpoint(consultation), consultation.label, []
    try:
        if label.author != Label.Author.STAFF and not consultation.arrivals_since:
            _describe(label, endpoint)
        _judge(label, endpoint, consultation)
    except OutOfCalls as stop:
        problems = [str(stop)]
    finally:
        endpoint.client.close()
        consultation.release(finished_at=timezone.now(), problems=consultation.problems + problems)
    label.refresh_from_db()
    label.revise()
    retrain(label=label)
    return True


def _describe(label: Label, endpoint: "Endpoint") -> None:
    trained = TrainedLabels.of(label)
    fitting, unfitting = trained.examples(label)
    rounds = min(ROUNDS, len(fitting) // FEWEST_EXAMPLES)
    guidelines = without_written(label.description, label.written)

    def portraits(rows: Indices, turn: int) -> list[endpoint_prompts.Portrait]:
        shuffled = np.random.default_rng(0).permutation(rows)
        chosen = shuffled[turn::rounds][:EXAMPLES_A_ROUND]
        return [_portrait(garment) for garment in trained.snapshot.garments(chosen)]

    drafts = []
    for turn in range(rounds):
        examples = portraits(fitting, turn), portraits(unfitting, turn)
        prompt = endpoint_prompts.describing_prompt(label.name, guidelines, *examples)
        if draft := endpoint.ask(
            prompt, endpoint_prompts.read_description, about=f"Round {turn + 1}"
        ):
            drafts.append(draft)
    if len(drafts) > 1:
        prompt = endpoint_prompts.merging_prompt(label.name, drafts)
        merged = endpoint.ask(
            prompt, endpoint_prompts.read_description, about="Merging the descriptions"
        )
        drafts = [merged] if merged else []
    if drafts and set_written(label=label, written=drafts[0], author=Label.Author.MODEL):
        label.opinions.all().delete()


def _judge(label: Label, endpoint: "Endpoint", consultation: Consultation) -> None:
    trained = TrainedLabels.of(label)
    waiting = Garment.objects.exclude(pk__in=label.opinions.values("garment"))
    if consultation.arrivals_since:
        waiting = waiting.filter(published_at__gt=consultation.arrivals_since)
    ids = trained.snapshot.ids[trained.unsure(label)]
    as_described = Label.objects.filter(pk=label.pk, description=label.description)
    for pk in ids[np.isin(ids, list(waiting.values_list("pk", flat=True)))].tolist():
        if not (garment := waiting.filter(pk=pk).first()):
            continue
        prompt = endpoint_prompts.judging_prompt(label.name, label.description, _portrait(garment))
        applies = endpoint.ask(prompt, endpoint_prompts.read_yes_or_no, about=garment.name)
        if not as_described.exists():
            return
        if applies is not None:
            Opinion.objects.create(label=label, garment=garment, applies=applies)
            consultation.renew(answered=consultation.answered + 1)


def _portrait(garment: Garment) -> endpoint_prompts.Portrait:
    """The catalogue's own words and photo. Nothing about a shopper is within its reach."""
    facts = [
        f"{name}: {', '.join(garment.values_of(name))}"
        for name in ATTRIBUTES
        if garment.values_of(name)
    ]
    text = f"{garment.name} ({'; '.join(facts)}). {garment.description[:LONGEST_PORTRAIT]}"
    photo = ""
    if settings.STYLIST_LLM_PHOTOS and garment.cover:
        with contextlib.suppress(FileNotFoundError):
            file = io.BytesIO()
            read_photo(garment.cover, "card").save(file, "JPEG")
            photo = f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
    return endpoint_prompts.Portrait(" ".join(text.split()), photo)
