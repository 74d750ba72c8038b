from django.apps import AppConfig


class StylistConfig(AppConfig):
    name = "stylist"

    def ready(self) -> None:
        # Shared tasks use whichever Celery app was made last, so every process makes ours.
        import stylist.celery  # noqa: F401
