"""Every command of `stylist` and `manage.py`."""
