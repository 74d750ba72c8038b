"""Decides when the shop's tagger is fitted again, and stores it for every process."""

from django.db import transaction
from django.db.models import F

from catalog.language import Lexicon
from catalog.models import Garment
from catalog.sources import STAFF
from catalog.vision.model_files import model_files
from catalog.vision.models import TAGGER, TaggerFit
from catalog.vision.tagging.current import METHOD, current_fit, current_tagger
from catalog.vision.tagging.examples import MOST_EXAMPLES, Examples, gather_examples
from catalog.vision.tagging.lessons import NEWS, Lessons, has_enough_changed, list_lessons
from catalog.vision.tagging.tagged_garments import mark_all_untagged, untagged_garments
from catalog.vision.tagging.tagger import Tagger
from catalog.vision.tagging.tagger_fit import fit_tagger, values_to_learn
from catalog.vocabulary import current_lexicon
from core.progress import Listener
from core.versions import bump

CHECK_AFTER = 0.005  # the share of a large shop's garments that must have changed


def refit_tagger(*, progress: Listener) -> None:
    """Does nothing unless the model, the vocabulary or the labels have really changed."""
    tagger, lexicon = current_tagger() if current_fit().exists() else None, current_lexicon()
    if tagger and not _is_check_due(tagger, lexicon):
        return
    examples = gather_examples()
    values = values_to_learn(examples, lexicon)
    lessons = {name: list_lessons(name, values[name], examples) for name in values}
    if tagger and _still_holds(tagger, lessons, examples, lexicon):
        current_fit().update(changes=0)
        return
    tagger, report = fit_tagger(examples, values, lexicon, progress)
    fit = {"arrays": tagger.to_bytes(), "lessons": lessons, "report": report}
    with transaction.atomic():
        TaggerFit(pk=1, model=model_files().key, method=METHOD, **fit).save()
        mark_all_untagged()
        bump(TAGGER)


def _is_check_due(tagger: Tagger, lexicon: Lexicon) -> bool:
    """A check reads every garment, so a large shop waits until enough of them have changed."""
    size = Garment.objects.count()
    if size <= MOST_EXAMPLES or _values_outside(tagger, lexicon):
        return True
    changed = untagged_garments().values_list("sources", flat=True)
    weight = sum(NEWS if STAFF in sources.values() else 1 for sources in changed)
    current_fit().update(changes=F("changes") + weight)
    return current_fit().filter(changes__gte=CHECK_AFTER * size).exists()


def _values_outside(tagger: Tagger, lexicon: Lexicon) -> dict[str, set[str]]:
    """The tagger's values that the vocabulary lacks: renamed, merged, or in a waiting batch."""
    heads = tagger.heads.items()
    return {n: lost for n, head in heads if (lost := set(head.values) - set(lexicon.values(n)))}


def _still_holds(
    tagger: Tagger, lessons: dict[str, Lessons], examples: Examples, lexicon: Lexicon
) -> bool:
    outside = _values_outside(tagger, lexicon)
    if any(values - set(examples.counts(name)) for name, values in outside.items()):
        return False  # It would go on filling in a value that the shop no longer has.
    learned = current_fit().values_list("lessons", flat=True).get()
    return not any(
        has_enough_changed(learned[name], lessons[name], labelled=examples.counts(name).total())
        for name in lessons
    )
