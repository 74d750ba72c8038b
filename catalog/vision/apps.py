from django.apps import AppConfig


class VisionConfig(AppConfig):
    name = "catalog.vision"
    label = "vision"
