from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from allauth.core import context, ratelimit
from django import forms
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.http import HttpRequest

from recommender.models import MAXIMUM_AGE, MINIMUM_AGE, Gender
from stylist.accounts.models import User
from stylist.accounts.signup import Answers, begin_signup
from stylist.customers.consent import Choice
from stylist.storefront.visitors.cookie import read_visitor

PASSWORD_RULE = "At least 8 characters."
LAST_ADDRESS = "last_address"  # In the session: where the latest sign-in code went.


def age_field(*, required: bool) -> forms.IntegerField:
    return forms.IntegerField(
        required=required,
        min_value=MINIMUM_AGE,
        max_value=MAXIMUM_AGE,
        widget=forms.NumberInput({"inputmode": "numeric"}),
        error_messages={"min_value": f"You must be {MINIMUM_AGE} or over to have an account."},
    )


class WhoYouAreForm(forms.Form):
    gender = forms.ChoiceField(
        choices=Gender,
        widget=forms.RadioSelect,
        help_text="This sets which departments you see first. You can change them later.",
    )
    age = age_field(required=True)


class AboutYouForm(WhoYouAreForm):
    mail = forms.ChoiceField(
        label="Shall we email you suggestions?",
        choices=[(Choice.ALL, "Yes, please"), (Choice.NONE, "No, thanks")],
        widget=forms.RadioSelect,
        help_text="The best new arrival for you, and weekly picks. You can stop them at any time.",
    )


class SignupForm(allauth_forms.SignupForm, AboutYouForm):
    field_order = ["email", "password1", "gender", "age", "mail"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        password = self.fields["password1"]
        password.label = "Password, if you want one"
        password.help_text = f"{PASSWORD_RULE} Without one, we email you a code to sign in."
        password.widget.attrs.pop("placeholder", None)
        visitor = read_visitor(context.request)
        if visitor:
            self.initial.update(gender=visitor.gender, age=visitor.age)
        self.keeps_ticks = bool(visitor and visitor.liked)
        if self.keeps_ticks:
            for name in WhoYouAreForm.base_fields:
                self.fields[name].widget = forms.HiddenInput()

    def try_save(self, request: HttpRequest) -> tuple[User, None]:
        answers = Answers(
            email=self.cleaned_data["email"],
            password_hash=make_password(self.cleaned_data["password1"] or None),
            gender=self.cleaned_data["gender"],
            age=self.cleaned_data["age"],
            mail=self.cleaned_data["mail"],
        )
        return begin_signup(request=request, answers=answers), None

    def clean(self) -> dict[str, Any]:
        super().clean()
        # Signing up mails a sign-in code, so it counts against that address's limit on codes.
        if not self.errors and not ratelimit.consume(
            context.request, action="request_login_code", key=self.cleaned_data["email"]
        ):
            raise get_adapter().validation_error("too_many_login_attempts")
        return self.cleaned_data


class LoginForm(allauth_forms.LoginForm):
    """Most shoppers came by an import and have no password, so without one a code is sent."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if settings.MAIL_IS_CONFIGURED:
            self.fields["password"].required = False
            self.fields["password"].label = "Password, if you have one"

    def clean_password(self) -> str:
        # The browser may have filled one in, such as that of the online shop.
        return "" if "send_code" in self.data else self.cleaned_data["password"]


class RequestCodeForm(allauth_forms.RequestLoginCodeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].initial = context.request.session.get(LAST_ADDRESS)


class NewAddressForm(allauth_forms.AddEmailForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].label = "New email address"


class PasswordWording(forms.Form):
    LABELS = {
        "oldpassword": "Current password",
        "password1": "New password",
        "password2": "New password again",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.label = self.LABELS[name]
            field.widget.attrs.pop("placeholder", None)
        self.fields["password1"].help_text = PASSWORD_RULE


class ChangePasswordForm(PasswordWording, allauth_forms.ChangePasswordForm):
    pass


class SetPasswordForm(PasswordWording, allauth_forms.SetPasswordForm):
    pass


class ResetPasswordForm(PasswordWording, allauth_forms.ResetPasswordKeyForm):
    pass
