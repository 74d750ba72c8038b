"""The product's settings, with a throwaway data folder and tasks that run at once."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="stylist-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ.update(
    STYLIST_DATA_DIR=_folder,
    STYLIST_URL="http://testserver",
    STYLIST_VISION="off",
    EMAIL_URL="smtp://127.0.0.1:9",
    # Playwright runs an event loop in the tests' thread, which the ORM would take for async code.
    DJANGO_ALLOW_ASYNC_UNSAFE="1",
)
os.environ.pop("REDIS_URL", None)

from stylist.settings import *  # noqa: E402, F403
from stylist.settings import DATA_DIR, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that threads lock each other as they do in a shop.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0

CELERY_TASK_ALWAYS_EAGER = True
CELERY_TASK_EAGER_PROPAGATES = True
MAIL_BACKEND = "django.core.mail.backends.locmem.EmailBackend"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
