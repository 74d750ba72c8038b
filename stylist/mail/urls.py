from django.urls import path

from recommender.models import Verdict
from stylist.mail import link_views, staff_views, webhooks

urlpatterns = [
    # Mail that has been sent links here for good: these three paths must never change.
    path("m/<token>/unsubscribe/", link_views.unsubscribe, name="unsubscribe"),
    path(
        "m/<token>/like/<int:garment_id>/",
        link_views.give_verdict,
        {"verdict": Verdict.LIKED},
        name="mail_like",
    ),
    path(
        "m/<token>/dislike/<int:garment_id>/",
        link_views.give_verdict,
        {"verdict": Verdict.DISLIKED},
        name="mail_dislike",
    ),
    path("m/hooks/<slug:provider>/", webhooks.provider_events, name="mail_webhook"),
    path("staff/mail/", staff_views.mailing_list, name="staff_mailings"),
    path("staff/mail/<int:pk>/", staff_views.mailing_page, name="staff_mailing"),
    path("staff/mail/<int:pk>/control/", staff_views.control_mailing, name="staff_mailing_control"),
    path("staff/mail/hold/", staff_views.release_hold, name="staff_mail_release"),
    path("staff/mail/preview/", staff_views.preview, name="staff_mail_preview"),
    path("staff/mail/preview/body/", staff_views.preview_body, name="staff_mail_preview_body"),
    path("staff/mail/test/", staff_views.test_status, name="staff_mail_test"),
    path("staff/mail/invitations/", staff_views.invitations, name="staff_invitations"),
]
