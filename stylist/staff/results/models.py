from django.db import models


class StoredReport(models.Model):
    """The latest figures of a shop that is too large to count while staff wait. There is one."""

    figures = models.JSONField()
    made_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Results at {self.made_at:%Y-%m-%d %H:%M}"
