from django.urls import include, path

from stylist.storefront.account import code_pages, views

urlpatterns = [
    path("account/about-you/", views.about_you, name="about_you"),
    path("account/my-data.zip", views.download_data, name="download_data"),
    path("account/delete/", views.delete, name="delete_account"),
    # These four stand in for allauth's views at the same paths.
    path(
        "account/login/code/confirm/",
        code_pages.SignInCode.as_view(),
        name="account_confirm_login_code",
    ),
    path(
        "account/password/reset/confirm/",
        code_pages.PasswordResetCode.as_view(),
        name="account_confirm_password_reset_code",
    ),
    path(
        "account/confirm-email/",
        code_pages.NewAddressCode.as_view(),
        name="account_email_verification_sent",
    ),
    path(
        "account/reauthenticate/code/confirm/",
        code_pages.IdentityCode.as_view(),
        name="account_confirm_reauthentication_code",
    ),
    path("account/", include("allauth.urls")),
]
