from django.conf import settings

from stylist.celery import app


def queue_of(task):
    return app.amqp.router.route({}, task)["queue"].name


def test_every_scheduled_task_exists():
    app.loader.import_default_modules()
    assert set(settings.CELERY_BEAT_SCHEDULE) <= set(app.tasks)


def test_slow_work_never_shares_a_queue_with_sign_in_codes():
    assert queue_of("stylist.mail.account_mail.send_account_mail") == "account"
    assert queue_of("stylist.mail.tasks.sweep") == "account"
    assert queue_of("stylist.mail.running.work_on_mailings") == "bulk"
    assert queue_of("catalog.tasks.read") == "bulk"
    assert queue_of("catalog.vision.tasks.sweep") == "vision"
    assert queue_of("catalog.vision.labels.tasks.sweep") == "vision"
