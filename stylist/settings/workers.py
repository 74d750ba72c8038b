"""Celery. The database holds every job, so the broker only wakes workers and may lose messages."""

from stylist.settings.environment import DATA_DIR, REDIS_URL, env

WORKER_QUEUES = ("account", "bulk", "vision")
STYLIST_WEB_PROCESSES = env.int("STYLIST_WEB_PROCESSES", 2)

if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1  # leave waiting work for whichever worker is free
else:
    _folder = DATA_DIR / "broker"
    _folder.mkdir(exist_ok=True)
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "stylist.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(_folder),
        "data_folder_out": str(_folder),
        "control_folder": str(_folder),
        "polling_interval": 0.2,
    }
    # Each queue has one worker here, and with a limit it would pause for seconds between tasks.
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0

CELERY_TASK_DEFAULT_QUEUE = "bulk"
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # what is due is in the database, not in a file


def _every(seconds: int, task: str, queue: str) -> tuple[str, dict[str, object]]:
    # A tick that could not be taken before the next one is dropped, so ticks never pile up.
    return task, {
        "task": task,
        "schedule": seconds,
        "options": {"queue": queue, "expires": seconds},
    }


CELERY_BEAT_SCHEDULE = dict(
    [
        _every(5, "stylist.operations.tasks.tick", "account"),
        _every(10, "stylist.mail.tasks.sweep", "account"),
        _every(15, "catalog.tasks.sweep", "account"),
        _every(15, "stylist.customers.tasks.sweep", "account"),
        _every(15, "catalog.vision.tasks.sweep", "vision"),
        _every(30, "catalog.vision.labels.tasks.sweep", "vision"),
        _every(300, "stylist.staff.tasks.read_feed", "bulk"),
        _every(300, "recommender.outfits.tasks.retrain", "vision"),
        _every(900, "stylist.staff.results.tasks.refresh", "bulk"),
        _every(3600, "recommender.tasks.refit", "bulk"),
        _every(3600, "stylist.operations.tasks.clear_sessions", "bulk"),
    ]
)
