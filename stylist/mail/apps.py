from django.apps import AppConfig


class MailConfig(AppConfig):
    name = "stylist.mail"
    verbose_name = "Mail"
