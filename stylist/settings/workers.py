"""Celery. The database holds every job, so the broker only wakes workers and may lose messages."""

from stylist.settings.environment import DATA_DIR, REDIS_URL, env

WORKER_QUEUES = ("account", "bulk", "vision")
STYLIST_WEB_PROCESSES = env.int("STYLIST_WEB_PROCESSES", 0)  # 0 goes by the catalogue's size

if REDIS_URL:
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT = "stylist.broker.redis:Transport"
    # With emulated acknowledgements, a busy worker takes no more tasks once Redis has restarted.
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {"ack_emulation": False}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1  # leave waiting work for whichever worker is free
    if REDIS_URL.startswith("rediss://"):  # Left to itself, Celery takes any certificate.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
else:
    _folder = DATA_DIR / "broker"
    _folder.mkdir(exist_ok=True)
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "stylist.broker.folder:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(_folder),
        "data_folder_out": str(_folder),
        "control_folder": str(_folder),
        "polling_interval": 0.2,
    }
    # Each queue has one worker here, and with a limit it would pause for seconds between tasks.
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0

CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_POOL_RESTARTS = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # what is due is in the database, not in a file

# Every task by name, with its queue and, if beat starts it, the seconds between its runs.
TASKS: dict[str, tuple[str, int | None]] = {
    # Only quick tasks may share a queue with sign-in codes.
    "send_account_mail": ("account", None),
    "record_beat": ("account", 5),
    "sweep_mail": ("account", 10),
    "sweep_batches": ("account", 15),
    "sweep_customer_uploads": ("account", 15),
    "read_batch": ("bulk", None),
    "clear_discarded_batches": ("bulk", None),
    "advance_customer_upload": ("bulk", None),
    "work_on_mailings": ("bulk", None),
    "sync_store": ("bulk", 5),
    "end_sales": ("bulk", 60),
    "read_feed": ("bulk", 300),
    "refresh_results": ("bulk", 900),
    "refit_taste": ("bulk", 3600),
    "prune": ("bulk", 3600),
    "prune_ledger": ("bulk", 60),
    "index_photos": ("vision", 15),
    "apply_labels": ("vision", 30),
    "retrain_outfits": ("vision", 300),
}
CELERY_TASK_ROUTES = {name: {"queue": queue} for name, (queue, _) in TASKS.items()}
# A run that no worker took before the next one is dropped. See also `stylist.broker`.
CELERY_BEAT_SCHEDULE = {
    name: {"task": name, "schedule": seconds, "options": {"expires": seconds}}
    for name, (_, seconds) in TASKS.items()
    if seconds
}
