from corsheaders.signals import check_request_enabled
from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "stylist.api"

    def ready(self) -> None:
        from stylist.api.origins import is_from_the_shop

        check_request_enabled.connect(is_from_the_shop)
