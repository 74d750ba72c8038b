"""The pages on which an emailed code is typed.

They are allauth's, except that a code which no longer works is explained, and leads to the page
that sends another. A signup's answers stay in the session meanwhile.
"""

import time
from typing import Any

from allauth.account import views
from allauth.account.adapter import get_adapter
from allauth.account.mixins import NextRedirectMixin
from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.generic import FormView

from stylist.storefront.account.forms import LAST_ADDRESS

MISTYPED = "That code was mistyped three times, so it no longer works. Ask for a new one."


class CodePage(NextRedirectMixin, FormView):
    sends_codes: str  # The name of the page that sends another.
    _process: Any = None  # allauth's record of the code, unless it has expired.

    def form_valid(self, form: Form) -> HttpResponse:
        if self.request.POST.get("action") == "resend" and self._process.can_resend:
            # allauth would give the new code only what is left of the old one's time and tries.
            self._process.state.update(at=time.time(), failed_attempts=0)
        return super().form_valid(form)

    def form_invalid(self, form: Form) -> HttpResponse:
        if self._process.record_invalid_attempt():
            return self.render_to_response(self.get_context_data(form=form))
        messages.error(self.request, MISTYPED)
        return self.ask_again()

    def ask_again(self) -> HttpResponse:
        return redirect(self.passthrough_next_url(reverse(self.sends_codes)))

    def say_expired(self) -> None:
        template = "account/messages/process_expired.txt"
        get_adapter().add_message(self.request, messages.ERROR, template)


class SignInCode(CodePage, views.ConfirmLoginCodeView):
    sends_codes = "account_request_login_code"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **kwargs)
        if self._process:
            request.session[LAST_ADDRESS] = self._process.state["email"]
        elif not request.user.is_authenticated:
            self.say_expired()
            return self.ask_again()
        return response


class PasswordResetCode(CodePage, views.ConfirmPasswordResetCodeView):
    sends_codes = "account_reset_password"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **kwargs)
        return response if self._process else self.ask_again()


class NewAddressCode(CodePage, views.ConfirmEmailVerificationCodeView):
    sends_codes = "account_email"


class IdentityCode(CodePage, views.ConfirmReauthenticationCodeView):
    """Before a shopper who has no password changes their address, or sets one."""

    sends_codes = "account_request_reauthentication_code"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **kwargs)
        if request.user.is_authenticated and not self._process:
            self.say_expired()
        return response
