from django.apps import AppConfig


class OutfitsConfig(AppConfig):
    name = "recommender.outfits"
    label = "outfits"
