"""Times of which only the day is known. They are stored as its midnight."""

from datetime import timedelta

# Added to such a time, this gives the latest that it can have been.
REST_OF_DAY = timedelta(days=1, seconds=-1)
