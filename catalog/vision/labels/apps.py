from django.apps import AppConfig


class LabelsConfig(AppConfig):
    name = "catalog.vision.labels"
    label = "labels"
