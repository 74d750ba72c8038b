import pytest
from django.conf import settings

from stylist.celery import app

# What may share a queue with sign-in codes. Each takes a moment at most.
QUICK = {
    "record_beat", "send_account_mail", "sweep_batches", "sweep_customer_uploads", "sweep_mail",
}  # fmt: skip


@pytest.fixture(scope="module")
def tasks():
    app.loader.import_default_modules()
    return {name for name in app.tasks if not name.startswith("celery.")}


def on_queue(tasks, queue):
    return {name for name in tasks if app.amqp.router.route({}, name)["queue"].name == queue}


def test_the_settings_list_exactly_the_tasks_that_exist(tasks):
    assert set(settings.TASKS) == tasks


def test_a_worker_listens_on_every_tasks_queue(tasks):
    assert set().union(*(on_queue(tasks, queue) for queue in settings.WORKER_QUEUES)) == tasks


def test_slow_work_never_shares_a_queue_with_sign_in_codes(tasks):
    assert on_queue(tasks, "account") == QUICK
    assert on_queue(tasks, "vision") >= {"index_photos", "apply_labels", "retrain_outfits"}
