"""A small shop whose labels can be told from its words, for tests of labels."""

import pytest

from catalog.labels.models import Label
from catalog.labels.shown import current_labels
from tests.factories import make_garment

KINDS = {
    "sea": {"name": "Harbour top", "keyword": "Stripe", "colour": "Blue", "material": "Linen"},
    "city": {"name": "Boardroom blazer", "colour": "Grey", "material": "Wool"},
    "night": {"name": "Disco dress", "keyword": "Sequin", "colour": "Gold", "material": "Velvet"},
}


@pytest.fixture
def no_labels(db):
    Label.objects.all().delete()


@pytest.fixture
def stock(no_labels):
    """Eight garments of each kind, with skus such as sea3."""
    return {
        kind: [make_garment(sku=f"{kind}{number}", **fields) for number in range(8)]
        for kind, fields in KINDS.items()
    }


def make_label(name="Coastal", **fields):
    label = Label(name=name, **fields)
    label.clean()
    label.save()
    return label


def examples(*, yes=(), no=()):
    return {garment.pk: True for garment in yes} | {garment.pk: False for garment in no}


def shown_on(name):
    """The garments on which shoppers see a label."""
    labels = current_labels()
    return set(labels.snapshot.garments(labels.having(name).nonzero()[0]))
