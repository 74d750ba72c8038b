"""An optional language model for labels, behind any OpenAI-compatible endpoint."""

from django.core.exceptions import ImproperlyConfigured

from stylist.settings.environment import env

STYLIST_LLM_URL = env.str("STYLIST_LLM_URL", "")
STYLIST_LLM_MODEL = env.str("STYLIST_LLM_MODEL", "")
STYLIST_LLM_KEY = env.str("STYLIST_LLM_KEY", "")
STYLIST_LLM_PHOTOS = env.bool("STYLIST_LLM_PHOTOS", False)
STYLIST_LLM_CALLS = env.int("STYLIST_LLM_CALLS", 50)
STYLIST_LLM_TIMEOUT = env.float("STYLIST_LLM_TIMEOUT", 30)

if STYLIST_LLM_URL and not STYLIST_LLM_URL.startswith(("http://", "https://")):
    raise ImproperlyConfigured("STYLIST_LLM_URL must start with http:// or https://.")
if STYLIST_LLM_URL and not STYLIST_LLM_MODEL:
    raise ImproperlyConfigured("STYLIST_LLM_URL needs STYLIST_LLM_MODEL, the model to ask for.")
