from django.apps import AppConfig


class OwnPhotosConfig(AppConfig):
    name = "stylist.storefront.own_photos"
    label = "search"  # Shops' databases and backups know its table and migrations by this name.
