"""Take over the labels in another shop's export."""

import logging
from collections.abc import Mapping

from django.core.exceptions import ValidationError

from catalog.attributes import split_values
from catalog.labels.models import Label, key_of
from catalog.labels.teach import teach_label
from catalog.models import Garment

logger = logging.getLogger(__name__)

MOST_ADOPTED = 100


def adopt_labels(*, cells: Mapping[str, str]) -> None:
    """Create the labels that these cells, by sku, name and this shop lacks, on just those garments.

    A label that the shop has is left to its classifier, so an old export cannot undo teaching.
    """
    names = {key_of(name): name for cell in cells.values() for name in split_values(cell)}
    known = set(Label.objects.values_list("key", flat=True))
    missing = [key for key in names if key not in known]
    if not missing:
        return
    if len(missing) > MOST_ADOPTED:
        logger.warning("The file names %s new labels, too many to take over.", len(missing))
        return
    held = {
        pk: {key_of(name) for name in split_values(cells[sku])}
        for sku, pk in Garment.objects.values_list("sku", "pk")
        if sku in cells
    }
    for key in missing:
        try:
            teach_label(name=names[key], verdicts={pk: key in keys for pk, keys in held.items()})
        except ValidationError as error:
            logger.warning("The label %.60r was left out. %s", names[key], error.messages[0])
