"""Celery. The database holds every job, so the broker only wakes workers and may lose messages."""

from stylist.settings.environment import DATA_DIR, REDIS_URL, env

WORKER_QUEUES = ("account", "bulk", "vision")
STYLIST_WEB_PROCESSES = env.int("STYLIST_WEB_PROCESSES", 2)

if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    # With emulated acknowledgements, a busy worker takes no more tasks once Redis has restarted.
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {"ack_emulation": False}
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
CELERY_TASK_ROUTES = {
    "catalog.vision.*": {"queue": "vision"},
    "recommender.outfits.*": {"queue": "vision"},
    # Only quick tasks may share a queue with sign-in codes.
    "stylist.mail.account_mail.*": {"queue": "account"},
    "stylist.operations.tasks.tick": {"queue": "account"},
    "*.sweep": {"queue": "account"},
}
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # what is due is in the database, not in a file

_SECONDS_BETWEEN_RUNS = {
    "stylist.operations.tasks.tick": 5,
    "stylist.mail.tasks.sweep": 10,
    "stylist.customers.tasks.sweep": 15,
    "catalog.tasks.sweep": 15,
    "catalog.vision.tasks.sweep": 15,
    "catalog.vision.labels.tasks.sweep": 30,
    "stylist.staff.tasks.read_feed": 300,
    "recommender.outfits.tasks.retrain": 300,
    "stylist.staff.results.tasks.refresh": 900,
    "recommender.tasks.refit": 3600,
    "stylist.operations.tasks.clear_sessions": 3600,
}
# A run that no worker took before the next one is dropped, so runs never pile up.
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in _SECONDS_BETWEEN_RUNS.items()
}
