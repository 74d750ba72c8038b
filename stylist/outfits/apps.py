from django.apps import AppConfig


class OutfitPagesConfig(AppConfig):
    name = "stylist.outfits"
    label = "outfit_pages"
