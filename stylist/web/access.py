"""Who may open a view. Every view states its rule with one of these, and a test walks them all."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.cache import patch_cache_control
from django_htmx.http import HttpResponseClientRedirect

from recommender.models import Shopper
from stylist.accounts.models import User
from stylist.web.request import Request

View = Callable[..., HttpResponseBase]
AnyView = TypeVar("AnyView", bound=View)


def public(view: AnyView) -> AnyView:
    view.access = "public"  # type: ignore[attr-defined]
    return view


def shopper_required(view: View) -> View:
    @functools.wraps(view)
    def with_shopper(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            request.shopper = request.user.shopper
        except Shopper.DoesNotExist:
            return redirect("about_you")
        response = view(request, *args, **kwargs)
        if not response.has_header("Cache-Control"):
            patch_cache_control(response, no_store=True)  # or Back would show old verdicts
        return response

    return login_required(with_shopper, rule="shopper")


def staff_required(view: View) -> View:
    return _role_required(view, rule="staff")


def assistant_required(view: View) -> View:
    """For shop assistants as well as staff."""
    return _role_required(view, rule="assistant")


def may_open(user: User, staff_view: View) -> bool:
    """Staff may open any staff page, and an assistant only those that say so."""
    return user.is_staff or (user.is_assistant and getattr(staff_view, "access", "") == "assistant")


def _role_required(view: View, rule: str) -> View:
    @functools.wraps(view)
    def with_role(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not may_open(request.user, guarded):
            raise PermissionDenied
        return view(request, *args, **kwargs)

    guarded = login_required(with_role, rule)
    return guarded


def login_required(view: View, rule: str = "login") -> View:
    @functools.wraps(view)
    def signed_in(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return _ask_to_sign_in(request)
        response = view(request, *args, **kwargs)
        patch_cache_control(response, private=True)
        return response

    signed_in.access = rule  # type: ignore[attr-defined]
    return signed_in


def _ask_to_sign_in(request: Request) -> HttpResponseBase:
    if request.htmx:
        # htmx would follow a plain redirect and put the login page inside a card.
        page = request.htmx.current_url_abs_path or "/"
        return HttpResponseClientRedirect(redirect_to_login(page).url)
    return redirect_to_login(request.get_full_path())
