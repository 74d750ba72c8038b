"""The image-text encoder behind tagging and search."""

from pathlib import Path

from platformdirs import user_cache_path

from stylist.settings.environment import env

STYLIST_VISION = env.bool("STYLIST_VISION", True)
STYLIST_VISION_MODEL = env.str("STYLIST_VISION_MODEL", "") or "google/siglip-base-patch16-224"
STYLIST_VISION_THREADS = env.int("STYLIST_VISION_THREADS", 0)  # 0 is one for each core
STYLIST_MODEL_DIR = Path(
    env.str("STYLIST_MODEL_DIR", "") or user_cache_path("stylist") / "models"
).expanduser()
