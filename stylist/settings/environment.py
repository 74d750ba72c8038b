"""Where this shop keeps its state, and the addresses that other settings depend on."""

import os
from pathlib import Path

import environ
from platformdirs import user_data_path

env = environ.Env()

DATA_DIR = Path(env.str("STYLIST_DATA_DIR", "") or user_data_path("stylist")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
env.read_env(DATA_DIR / "settings.env")

# OpenBLAS's threads spin while they wait for each other, so on a busy server a small product of
# matrices can take fifty times as long. NumPy reads this when it is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

DEBUG = env.bool("STYLIST_DEBUG", False)
STYLIST_DEMO = env.bool("STYLIST_DEMO", False)
STYLIST_URL = env.str("STYLIST_URL", "").rstrip("/")
REDIS_URL = env.str("REDIS_URL", "")
STYLIST_TASTE_PRIOR = env.str("STYLIST_TASTE_PRIOR", "cohort")
