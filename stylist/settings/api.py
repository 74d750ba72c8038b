"""The JSON API: how often it may be called, and from which pages."""

from stylist.settings.environment import env

# Calls a minute, which each web process counts for itself.
STYLIST_API_RATE = env.int("STYLIST_API_RATE", 120)
STYLIST_API_KEY_RATE = env.int("STYLIST_API_KEY_RATE", 6000)

# The origins are the shop's, which `stylist.api.origins` reads from the database.
CORS_URLS_REGEX = r"^/api/v1/"
CORS_ALLOW_METHODS = ["GET"]
CORS_ALLOW_HEADERS = ["authorization"]
CORS_EXPOSE_HEADERS = ["Retry-After", "Stylist-Currency"]
