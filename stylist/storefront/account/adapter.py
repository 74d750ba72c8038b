import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import Login
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.http import HttpRequest

from stylist.accounts.models import User
from stylist.accounts.signup import finish_signup
from stylist.customers.membership import describe_shopper
from stylist.shop.models import Shop

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.MAIL_IS_CONFIGURED

    def get_client_ip(self, request: HttpRequest) -> str:
        try:
            return super().get_client_ip(request)
        except ImproperlyConfigured:
            logger.warning(
                "X-Forwarded-For names fewer proxies than STYLIST_PROXIES. Either this visitor went"
                " round the CDN, or the CDN is missing from STYLIST_TRUSTED_PROXIES."
            )
            # Each entry was then written by one of our own proxies, so the first can be believed.
            return request.headers["X-Forwarded-For"].split(",")[0].strip()

    def is_login_by_code_required(self, login: Login) -> bool:
        # Signup may have found an existing account, which the typed password does not open.
        return login.signup or super().is_login_by_code_required(login)

    def login(self, request: HttpRequest, user: User) -> None:
        with transaction.atomic():
            if answers := finish_signup(request=request, user=user):
                describe_shopper(
                    user=user, gender=answers["gender"], age=answers["age"], mail=answers["mail"]
                )
        super().login(request, user)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        shop = Shop.current()
        branding = {"shop": shop, "site": settings.STYLIST_URL, "current_site": shop}
        message = self.render_mail(template_prefix, email, {"email": email} | context | branding)
        message.user = context.get("user")  # The address may be one that is not yet theirs.
        message.send()

    def format_email_subject(self, subject: str) -> str:
        return subject
