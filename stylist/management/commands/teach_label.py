from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from catalog.labels.consultations import consult, request_consultation
from catalog.labels.example_file import read_examples
from catalog.labels.models import Label
from catalog.labels.teach import teach_label
from catalog.labels.trained_labels import TrainedLabels
from stylist.management.base import TableCommand


class Command(TableCommand):
    help = "Learn a label from `sku, applies` rows, publish it and apply it to the catalogue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        super().add_arguments(parser)
        parser.add_argument("--group", help="labels in one group exclude each other")
        parser.add_argument("--describe", metavar="WORDS", help="what such garments are like")
        parser.add_argument("--replace", action="store_true", help="forget earlier examples")

    def handle(self, *, name: str, file: Path, **options: Any) -> None:
        verdicts, problems = read_examples(file, encoding=options["encoding"])
        self.list_problems(problems)
        if not verdicts and (problems or options["describe"] is None):
            raise CommandError("The file has no usable example, so nothing was taught.")
        try:
            label = teach_label(
                name=name,
                verdicts=verdicts,
                group=options["group"],
                description=options["describe"],
                replace=options["replace"],
            )
        except ValidationError as error:
            faults = (f"{field}: {found[0]}" for field, found in error.message_dict.items())
            raise CommandError(" ".join(faults)) from error
        if settings.STYLIST_LLM_URL:
            self.consult_on(label)
        self.report(label)

    def consult_on(self, label: Label) -> None:
        consultation = request_consultation(label=label)
        if not consult(consultation=consultation):
            self.say("A worker is already putting this label to the language model.")
            return
        for problem in consultation.problems:
            self.say(problem)
        self.say(
            f"The language model judged {consultation.answered} unsure garments"
            f" in {consultation.calls} calls. The rest keep the local verdict."
        )

    def report(self, label: Label) -> None:
        label.refresh_from_db()
        trained = TrainedLabels.of(label)
        quality, labelled = trained.quality(label), trained.labelled(label)
        self.say(f"{label} is on {labelled.sum():,} of {len(labelled):,} garments.")
        if label.description:
            self.say(label.description)
        if quality.is_measurable:
            self.say(
                f"Cross-validated: {quality.found} of the {quality.chosen} examples it picks fit"
                f" (precision), and it finds {quality.found} of {quality.fitting} (recall)."
            )
