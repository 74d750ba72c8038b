"""The database, the cache and files."""

import os
from typing import Any

from stylist.settings.environment import DATA_DIR, REDIS_URL, env

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

_database: dict[str, Any]
if env.str("DATABASE_URL", ""):
    _database = env.db_url("DATABASE_URL")
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "stylist.sqlite3"}
if _database["ENGINE"] == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # FULL, because a delivery marked as sent must still be so after a power cut.
        # secure_delete, so that a deleted account leaves nothing in the file.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
        " PRAGMA cache_size=-32000; PRAGMA secure_delete=ON",
    }
DATABASES = {"default": {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True, **_database}}
OPT_OUT_FILE = DATA_DIR / "opt-outs.jsonl"

# Rate limits live in the cache, so every process must see the same one.
CACHES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}
    if REDIS_URL
    else {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    # These are counted in memory, or every call would wait for SQLite's one writer.
    "api_calls": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    },
}

# By default boto3 adds checksums to every upload, which some S3-compatible services refuse.
os.environ.setdefault("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
os.environ.setdefault("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")


def _storage(folder: str) -> dict[str, Any]:
    if bucket := env.str("STYLIST_S3_BUCKET", ""):
        return {
            "BACKEND": "storages.backends.s3.S3Storage",
            "OPTIONS": {
                "bucket_name": bucket,
                "endpoint_url": env.str("STYLIST_S3_ENDPOINT", "") or None,
                "location": folder,
                "max_memory_size": 8_000_000,  # beyond which a file is held on disk
            },
        }
    return {
        "BACKEND": "core.storage.WholeFileStorage",
        "OPTIONS": {"location": DATA_DIR / folder, "allow_overwrite": True},
    }


STORAGES = {
    "default": _storage("media"),  # catalogue photos
    "private": _storage("private"),  # shoppers' own photos
    "uploads": _storage("uploads"),  # staff's files, until they have been read
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# Beside garments and batches, these fields hold a stored photo's digest, and so keep the photo.
OTHER_PHOTO_FIELDS = [("mail.Mailing", "banner")]

# A folder of photos can be dropped on the upload page, and a review grid has many cells.
DATA_UPLOAD_MAX_NUMBER_FILES = 5_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000

STYLIST_ALLOW_PRIVATE_DOWNLOADS = env.bool("STYLIST_ALLOW_PRIVATE_DOWNLOADS", False)
