import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress, Login
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from recommender.models import Shopper
from recommender.visitors import keep_answers
from stylist.accounts.models import User
from stylist.accounts.signup import note_first_sign_in, take_answers
from stylist.customers.membership import drop_former_address, finish_signup
from stylist.shop.models import Shop
from stylist.storefront.visitors.cookie import forget_visitor, read_visitor

logger = logging.getLogger(__name__)

HAD_AN_ACCOUNT = "You already had an account, so we signed you in and kept its settings."


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "duplicate_email": "That is your address already.",
        "email_password_mismatch": (
            "That address and password do not match. The online shop’s password does not work"
            " here, but an emailed code does."
        ),
        "email_taken": "Another account has that address.",
        "enter_current_password": "That is not your current password.",
        "incorrect_code": "That is not the code. Check our latest email, and try again.",
        "incorrect_password": "That is not your password.",
        "rate_limited": "Wait a moment before you ask again.",
        "too_many_login_attempts": "Too many tries. Wait a few minutes, then try again.",
    }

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
        if answers := take_answers(request=request, user=user):
            finish_signup(user=user, answers=answers)
            if visitor := read_visitor(request):
                keep_answers(visitor=visitor, shopper=Shopper.objects.get(user=user))
                request.has_kept_ticks = True  # type: ignore[attr-defined]
            if user.last_login:
                messages.info(request, HAD_AN_ACCOUNT)
        note_first_sign_in(user=user)
        super().login(request, user)

    def post_login(self, request: HttpRequest, user: User, **kwargs: Any) -> HttpResponse:
        response = super().post_login(request, user, **kwargs)
        return forget_visitor(response) if getattr(request, "has_kept_ticks", False) else response

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        user, former = email_address.user, email_address.user.email
        is_confirmed = super().confirm_email(request, email_address)
        if is_confirmed and user.email != former:
            drop_former_address(user=user, former=former, own_session=request.session.session_key)
            messages.success(request, "Your address has been changed.")
        return is_confirmed

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("settings")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        shop = Shop.current()
        branding = {"shop": shop, "site": settings.STYLIST_URL, "current_site": shop}
        message = self.render_mail(template_prefix, email, {"email": email} | context | branding)
        message.user = context.get("user")  # The address may be one that is not yet theirs.
        message.send()

    def format_email_subject(self, subject: str) -> str:
        return subject
