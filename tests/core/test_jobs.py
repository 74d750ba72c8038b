from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from catalog.models import Batch
from core.jobs import LeaseLost

pytestmark = pytest.mark.django_db


@pytest.fixture
def twins():
    """One job as two processes see it."""
    job = Batch.objects.create(name="spring.csv")
    return job, Batch.objects.get(pk=job.pk)


def test_one_process_holds_a_job_at_a_time(twins):
    first, second = twins
    assert first.claim()
    assert not second.claim()
    first.release(step="done")
    assert second.claim()
    assert second.step == "done"


def test_a_job_is_claimed_only_while_it_meets_the_conditions(twins):
    assert not twins[0].claim(state=Batch.State.PUBLISHED)


def test_a_lapsed_holder_can_no_longer_write(twins):
    first, second = twins
    first.claim()
    with time_machine.travel(timezone.now() + Batch.LEASE + timedelta(seconds=1)):
        assert second.claim()
        with pytest.raises(LeaseLost):
            first.renew(step="stale")
    assert Batch.objects.get().step == ""
